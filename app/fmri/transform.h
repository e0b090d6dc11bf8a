/* The matrix that lays an atlas over a scan. */
#ifndef APP_FMRI_TRANSFORM_H
#define APP_FMRI_TRANSFORM_H

#include "app/fmri/volume.h"
#include "app/options/options.h"

/* The map from the scan's voxels to the atlas's, through any transform among the options.
 * `in_memory` stands for its file, or is NULL. */
bool map_to_atlas(const command_options *options, const double *in_memory, const volume *scan,
                  const volume *atlas, nifti_dmat44 *map, topotip_error *error);

#endif
