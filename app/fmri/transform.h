/* The matrix that lays an atlas over a scan. */
#ifndef APP_FMRI_TRANSFORM_H
#define APP_FMRI_TRANSFORM_H

#include "app/fmri/volume.h"
#include "app/options/options.h"

/* From the atlas's millimetres to the scan's. `in_memory` stands for the file, or is NULL. */
bool read_transform(const command_options *options, const double *in_memory, const volume *atlas,
                    const volume *scan, nifti_dmat44 *world, topotip_error *error);

#endif
