/* Whether a signal's times come from an even clock, and which of its ticks have no sample. */
#ifndef APP_PREPARE_CLOCK_H
#define APP_PREPARE_CLOCK_H

#include "app/base/failure.h"

/* All zeros finds no gaps. */
typedef struct signal_clock {
    double step;
    double longest_step; /* no interval up to this is a gap */
    /* By what share of a step an interval may miss a whole number of them. It is 0 where the times
     * are steady but not even, as those of heartbeats, and then only a pause is a gap. */
    double tolerance;
    bool is_calendar; /* the times are codes such as 20240131 or 2359, which leap at each hundred */
} signal_clock;

/* The times ascend strictly. */
bool find_clock(const double *times, size_t count, signal_clock *clock, topotip_error *error);

/* How many samples are absent between two successive times. */
double count_absent(signal_clock clock, double before, double after);

#endif
