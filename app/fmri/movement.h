/* The small rigid movement that best explains how two scans differ. */
#ifndef APP_FMRI_MOVEMENT_H
#define APP_FMRI_MOVEMENT_H

#include "app/fmri/blocks.h"

typedef struct movement {
    double amounts[MOVES]; /* in millimetres and radians; true up to about two voxels */
    /* Student's t, over the blocks, for its fitting better than its opposite does. */
    double evidence;
} movement;

/* There must be more than MOVES blocks. */
movement fit_movement(const block *blocks, size_t count);

#endif
