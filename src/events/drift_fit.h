/* A change of any pace in one window, and the evidence for it.
 *
 * A sway, which is slow stationary noise, differs from a drift only in that it comes back. So a
 * sway is taken to forget its past within a quarter of the series, while sampling noise may be as
 * slow as it likes. A drift must be unlikely under both. */
#ifndef TT_DRIFT_FIT_H
#define TT_DRIFT_FIT_H

#include "events/change.h"
#include "events/noise.h"

typedef struct tt_drift {
    tt_ramp ramp; /* of blocks */
    bool rose;
    double z; /* against sampling; 0 if the number of points may explain it */
} tt_drift;

tt_drift tt_test_ramp(const tt_evidence *evidence, const tt_curve *curve, const tt_window *window,
                      tt_ramp ramp);

/* The same for the ramp that fits best, in a window of at least two blocks. */
tt_drift tt_fit_drift(const tt_evidence *evidence, const tt_curve *curve, const tt_window *window);

/* How many frames a sway may take to forget its past, in this window of a series of so many. */
tt_memory tt_longest_memory(const tt_window *window, size_t frames);

/* The log odds for that ramp, or a curve that fits better, against sways of that memory. */
double tt_drift_odds(const tt_window *window, tt_ramp ramp, tt_memory memory);

/* Its ramp and bounds in frames, and its direction. */
tt_change tt_date_drift(const tt_window *window, tt_drift drift);

#endif
