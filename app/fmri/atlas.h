/* An atlas, and the small files that go with it. */
#ifndef APP_FMRI_ATLAS_H
#define APP_FMRI_ATLAS_H

#include "app/fmri/volume.h"

typedef enum transform_kind { TRANSFORM_UNSAID, TRANSFORM_WORLD, TRANSFORM_FLIRT } transform_kind;

typedef struct atlas_files {
    const char *image, *names, *transform; /* the last two may be NULL */
    transform_kind kind;
} atlas_files;

/* Writes, per voxel of the scan, the atlas's nearest label, and 0 where there is none. */
bool resample_atlas(const volume *atlas, const atlas_files *files, const volume *scan,
                    int32_t *labels, topotip_error *error);

/* Writes the share of the labelled voxels that have signal in `signal`, which is on the scan's
 * grid, and fails if the atlas plainly misses the brain. */
bool check_overlap(const volume *atlas, const volume *scan, const int32_t *labels,
                   const double *signal, const char *name, double *overlap, topotip_error *error);

typedef struct region_name {
    char text[160];
} region_name;

/* Writes a name for each of the ascending `labels`: the number, and after it any name in the file.
 */
bool name_regions(const char *path, const int32_t *labels, size_t count, region_name *names,
                  topotip_error *error);

#endif
