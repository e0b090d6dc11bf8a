/* Input that can be read as points, but plainly is something else. */
#ifndef APP_PREPARE_PLAUSIBILITY_H
#define APP_PREPARE_PLAUSIBILITY_H

#include "app/frames/input.h"

/* Refuses a matrix of distances, an array on its side, and a tracker's ids and scores. Where the
 * user named the coordinates, they are points. */
bool check_are_points(const input_series *series, topotip_error *error);

#endif
