/* Whether a signal's times come from an even clock, and which of its ticks have no sample. */
#ifndef APP_PREPARE_CLOCK_H
#define APP_PREPARE_CLOCK_H

#include "app/base/failure.h"

typedef struct even_clock {
    double step;      /* 0 where the times are not even, as those of heartbeats */
    double tolerance; /* by what share of a step an interval may miss a whole number of them */
} even_clock;

/* The times ascend strictly. */
bool find_clock(const double *times, size_t count, even_clock *clock, topotip_error *error);

/* How many samples are absent between two that lie so far apart. */
double count_absent(even_clock clock, double interval);

#endif
