/* A scan on another's grid. */
#ifndef APP_FMRI_RESAMPLE_H
#define APP_FMRI_RESAMPLE_H

#include "app/fmri/volume.h"

/* Writes a value per voxel of `grid`, which is NaN outside the scan. */
bool resample_scan(const volume *scan, const volume *grid, double *signal, topotip_error *error);

#endif
