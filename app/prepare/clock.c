#include "app/prepare/clock.h"

#include <math.h>
#include <stdlib.h>

#include "app/base/compare.h"

/* Shares of a step. Intervals within EXACT of each other are equal. */
static const double EXACT = 0.005, MOST_JITTER = 0.25;

/* Shares of all intervals: those of one step, and those of no whole number of steps. */
static const double FEWEST_SINGLE = 0.25, MOST_IRREGULAR = 0.1;

/* An interval of more steps is a pause in the recording, whether or not it is a whole number. */
enum { LONGEST_GAP = 16 };

/* A clock's errors cancel over SPAN steps, and keep their variance. Those of beats add up to SPAN
 * times as much. */
enum { SPAN = 16, MOST_VARIANCE_GROWTH = 3 };

/* The intervals of one step, ascending. */
typedef struct single_steps {
    const double *intervals;
    size_t count;
} single_steps;

/* They lie around the shortest tenth. The outermost hundredth are left out, as glitches. */
static single_steps find_single_steps(const double *sorted, size_t count) {
    const double short_one = sorted[count / 10];
    size_t first = count / 10, end = first + 1;
    while (first > 0 && sorted[first - 1] > short_one / 1.5)
        first--;
    while (end < count && sorted[end] < short_one * 1.5)
        end++;
    const size_t trimmed = (end - first) / 200;
    return (single_steps){sorted + first + trimmed, end - first - 2 * trimmed};
}

static double mean_of(single_steps singles) {
    double mean = 0;
    for (size_t i = 0; i < singles.count; i++)
        mean += singles.intervals[i] / (double)singles.count;
    return mean;
}

/* Even times that were rounded, as 0.033 and 0.067, have intervals of two lengths at most. */
static bool is_rounded(single_steps singles, double step) {
    const double shortest = singles.intervals[0], longest = singles.intervals[singles.count - 1];
    for (size_t i = 0; i < singles.count; i++)
        if (fmin(singles.intervals[i] - shortest, longest - singles.intervals[i]) > EXACT * step)
            return false;
    return true;
}

/* From the nearest whole number of steps, in steps; NaN for a pause or an irregular interval. */
static double error_of(even_clock clock, double interval) {
    const double steps = interval / clock.step, whole = round(steps);
    const bool is_regular =
        whole >= 1 && whole <= LONGEST_GAP && fabs(steps - whole) <= clock.tolerance;
    return is_regular ? steps - whole : NAN;
}

static bool errors_cancel(const double *times, size_t count, even_clock clock) {
    double squares = 0, span_squares = 0, span_sum = 0;
    size_t regular = 0;
    for (size_t i = 1; i < count; i++) {
        const double error = error_of(clock, times[i] - times[i - 1]);
        if (isnan(error))
            continue;
        squares += error * error;
        span_sum += error;
        if (++regular % SPAN == 0) {
            span_squares += span_sum * span_sum;
            span_sum = 0;
        }
    }
    /* There are SPAN times as many steps as spans. */
    return regular >= 4 * (size_t)SPAN && SPAN * span_squares <= MOST_VARIANCE_GROWTH * squares;
}

static size_t count_irregular(const double *intervals, size_t count, even_clock clock) {
    size_t irregular = 0;
    for (size_t i = 0; i < count; i++)
        if (isnan(error_of(clock, intervals[i])))
            irregular++;
    return irregular;
}

static even_clock fit_clock(const double *times, const double *sorted, size_t intervals) {
    const single_steps singles = find_single_steps(sorted, intervals);
    const double step = mean_of(singles);
    const double jitter =
        fmax(1 - singles.intervals[0] / step, singles.intervals[singles.count - 1] / step - 1);
    const even_clock clock = {.step = step, .tolerance = 2 * jitter + EXACT};
    const bool is_even =
        (double)singles.count >= FEWEST_SINGLE * (double)intervals && jitter <= MOST_JITTER &&
        (double)count_irregular(sorted, intervals, clock) <= MOST_IRREGULAR * (double)intervals &&
        (is_rounded(singles, step) || errors_cancel(times, intervals + 1, clock));
    return is_even ? clock : (even_clock){0};
}

bool find_clock(const double *times, size_t count, even_clock *clock, topotip_error *error) {
    *clock = (even_clock){0};
    if (count < 3)
        return true;
    double *intervals = calloc(count - 1, sizeof *intervals);
    if (!intervals)
        return OUT_OF_MEMORY(error);
    for (size_t i = 1; i < count; i++)
        intervals[i - 1] = times[i] - times[i - 1];
    qsort(intervals, count - 1, sizeof *intervals, ascending);
    *clock = fit_clock(times, intervals, count - 1);
    free(intervals);
    return true;
}

double count_absent(even_clock clock, double interval) {
    if (clock.step == 0)
        return 0;
    const double steps = round(interval / clock.step);
    return steps > LONGEST_GAP || !isnan(error_of(clock, interval)) ? steps - 1 : 0;
}
