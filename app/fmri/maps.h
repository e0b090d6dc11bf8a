/* What `fmri` adds to a run: the field as an image, the regions ranked, and a slice. */
#ifndef APP_FMRI_MAPS_H
#define APP_FMRI_MAPS_H

#include "app/fmri/study.h"
#include "app/run/results.h"
#include "app/store/folder.h"

typedef struct brain_maps {
    const study *study;
    double *fields; /* per scan after the first, a value per voxel */
} brain_maps;

/* Free them on failure too. */
bool open_maps(const study *s, brain_maps *maps, topotip_error *error);
void free_maps(brain_maps *maps);

/* The `see` of a row_observer whose context is the maps. */
bool map_field(void *context, const input_group *group, const topotip_row *row,
               topotip_error *error);

/* The names of the files that stage_maps writes, and the members that run.json gains. */
json_t *map_names_json(void);
json_t *study_json(const study *s);
bool stage_maps(const brain_maps *maps, const run_results *run, const output_folder *folder,
                topotip_error *error);

typedef struct ranked_region {
    const group_results *result;
    double geom, total; /* their rise from the first scan's own floor to the last scan */
} ranked_region;

/* The most changed first, for the caller to free. NULL if memory ran out. */
ranked_region *rank_regions(const run_results *run);

/* A file_writer whose content is a brain_maps. */
bool write_slice_figure(FILE *file, const void *content);

#endif
