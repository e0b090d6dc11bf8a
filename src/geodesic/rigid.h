/* Rigid motions about the origin. Points are rows, so a motion acts from the right. */
#ifndef TT_RIGID_H
#define TT_RIGID_H

#include "base/linalg.h"

/* The orthogonal `motion`, reflections allowed, that brings `moving` nearest to `fixed`. */
topotip_status tt_procrustes(tt_matrix moving, tt_matrix fixed, tt_matrix motion);

/* Factors an orthogonal d x d matrix into rotations of coordinate planes, whose angles it writes
 * to a d x d array. Overwrites `motion`. Returns false if a reflection is left over. */
bool tt_plane_angles(tt_matrix motion, double *angles);

/* Turns the points by `share` of each angle: by nothing at 0, and by the whole rotation at 1. */
void tt_rotate(tt_matrix points, const double *angles, double share);

/* Composes `motion` with the reflection, across a principal plane of the centred `shape`, that
 * changes the shape least. */
topotip_status tt_append_best_reflection(tt_matrix shape, const volatile int *cancel,
                                         tt_matrix motion);

#endif
