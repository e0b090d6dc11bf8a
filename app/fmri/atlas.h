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

/* Writes, per voxel of the scan, the atlas's nearest label, and 0 where there is none; and how many
 * such voxels the whole of its regions would fill. */
bool resample_atlas(const volume *atlas, const command_options *options,
                    const atlas_in_memory *in_memory, const volume *scan, int32_t *labels,
                    double *whole_size, topotip_error *error);

typedef struct atlas_fit {
    double inside;  /* the share of the atlas that lies within the scan */
    double overlap; /* the share of that which has signal */
    bool covers;    /* whether those voxels are more than a scrap of the atlas or of the brain */
} atlas_fit;

/* `signal` is a scan on the labels' grid, which has `count` voxels. */
atlas_fit measure_fit(const int32_t *labels, double whole_size, const double *signal, size_t count);

#endif
