/* From the strength of a test to its p-value. `make calibrate` simulates each test in unchanging
 * windows with many kinds of noise, and fits a line to the logarithm of the heaviest tail. */
#ifndef TT_TAILS_H
#define TT_TAILS_H

#include "events/fitted.h"

typedef enum tt_test {
    TT_ANY_STEP,
    TT_RECENT_STEP,
    TT_DRIFT,
    TT_RECENT_DRIFT,
    TT_SEPARATION
} tt_test;

/* The logarithm of the chance of such a strength in one window of one curve. It may be above 0. */
static inline double tt_log_tail(tt_test test, double strength) {
    return TT_TAILS[test][0] - TT_TAILS[test][1] * strength;
}

#endif
