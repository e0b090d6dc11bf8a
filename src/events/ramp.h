/* Dating one change: a level, a straight rise and another level, fitted by least squares. */
#ifndef TT_RAMP_H
#define TT_RAMP_H

#include "events/family.h"

/* The last frame at the old level, and the first at the new. They are neighbours for a step. */
typedef struct tt_ramp {
    size_t last_old, first_new;
} tt_ramp;

/* The best ramp within the window, found by moving the ends of `guess`. */
tt_ramp tt_fit_ramp(const tt_family *family, tt_span window, tt_ramp guess);

/* From the earliest to the latest of the ramps that fit nearly as well as `best`. */
tt_ramp tt_ramp_bounds(const tt_family *family, tt_span window, tt_ramp best);

#endif
