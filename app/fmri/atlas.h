/* Laying an atlas over a scan. */
#ifndef APP_FMRI_ATLAS_H
#define APP_FMRI_ATLAS_H

#include "app/fmri/volume.h"
#include "app/options/options.h"
#include "topotip/memo.h"

/* What Python gives in place of the files that the options name. Each part may be NULL. */
typedef struct atlas_in_memory {
    topotip_bytes image;
    const double *transform; /* 4 x 4 */
    const int64_t *labels;
    const char *const *names; /* of those labels */
    size_t name_count;
} atlas_in_memory;

/* Writes, per voxel of the scan, the atlas's nearest label, and 0 where there is none. */
bool resample_atlas(const volume *atlas, const command_options *options,
                    const atlas_in_memory *in_memory, const volume *scan, int32_t *labels,
                    topotip_error *error);

/* Writes the share of the labelled voxels that have signal in `signal`, which is on the scan's
 * grid, and fails if the atlas plainly misses the brain. */
bool check_overlap(const volume *atlas, const volume *scan, const int32_t *labels,
                   const double *signal, const char *name, double *overlap, topotip_error *error);

#endif
