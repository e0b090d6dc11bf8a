/* The convex hull of a set of voxels. */
#ifndef APP_FMRI_HULL_H
#define APP_FMRI_HULL_H

#include "app/fmri/volume.h"

/* Adds to the set every voxel of its hull. The hull's faces have some 6000 directions, so it can be
 * too wide by a few percent of a flat face's radius. */
bool fill_hull(const volume *grid, bool *set, const volatile int *cancel, topotip_error *error);

#endif
