/* Landmarks by farthest-point sampling: each is the point farthest from those before it. */
#ifndef TT_LANDMARKS_H
#define TT_LANDMARKS_H

#include "cloud/cloud.h"
#include "topotip/preparation.h"

/* Replaces a frame, which has all of its source's rows, by at most `count` landmarks in `arena`.
 * What that held before, such as the whole frame, goes to `scratch`. */
topotip_status tt_keep_landmarks(size_t count, const volatile int *cancel, tt_arena *scratch,
                                 tt_arena *arena, topotip_prepared *prepared);

#endif
