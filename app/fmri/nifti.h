/* Reading NIfTI and Analyze images, in one file or as a header and an image, gzipped or not. */
#ifndef APP_FMRI_NIFTI_H
#define APP_FMRI_NIFTI_H

#include "app/fmri/volume.h"
#include "app/read/source.h"
#include "topotip/settings.h"

/* The voxels, scaled and averaged over time, and the affine, as nibabel has them but in
 * millimetres. Writes how many times there are. Of the settings, the memory limit and the cancel
 * flag are used. Free v->values, on failure too. */
bool read_volume(const input_source *source, const topotip_settings *limits, volume *v,
                 size_t *times, topotip_error *error);

#endif
