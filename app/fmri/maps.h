/* What `fmri` adds to a run: the field as an image, the regions ranked, and a slice. */
#ifndef APP_FMRI_MAPS_H
#define APP_FMRI_MAPS_H

#include "app/fmri/study.h"
#include "app/run/results.h"

typedef struct brain_maps {
    run_extension extension;
    const study *study;
    double *fields; /* per scan after the first, a value per voxel */
} brain_maps;

/* The maps must not move. Free them on failure too. */
bool open_maps(const study *s, brain_maps *maps, topotip_error *error);
void free_maps(brain_maps *maps);

typedef struct ranked_region {
    const group_results *result;
    double geom, total; /* their rise from the first scan's own floor to the last scan */
} ranked_region;

/* The most changed first, for the caller to free. NULL if memory ran out. */
ranked_region *rank_regions(const run_results *run);

/* A file_writer whose content is a brain_maps. */
bool write_slice_figure(FILE *file, const void *content);

#endif
