#include "app/prepare/clock.h"

#include <math.h>
#include <stdlib.h>

#include "app/base/compare.h"

/* Shares of a step: the rounding of doubles near today's date, and what counts as no jitter. */
static const double EQUAL = 0.001, EXACT = 0.005, MOST_JITTER = 0.25;

/* Shares of all intervals: those of one step, and those of no whole number of steps. */
static const double FEWEST_SINGLE = 0.25, MOST_IRREGULAR = 0.1;

/* An interval of more steps is a pause in the recording, whether or not it is a whole number. */
enum { LONGEST_GAP = 16 };

/* A clock's errors cancel over SPAN steps, and keep their variance. Those of beats, and samples
 * that are lost at random, add up to SPAN times as much. */
enum { SPAN = 16, MOST_VARIANCE_GROWTH = 4 };

typedef struct signal_times {
    const double *times;
    const double *sorted; /* the intervals between them, ascending */
    size_t intervals;
} signal_times;

/* Of the sorted intervals. */
typedef struct stretch {
    size_t first, end;
} stretch;

static size_t length_of(stretch s) {
    return s.end - s.first;
}

/* Those within a factor of the one at `place`. */
static stretch stretch_around(const signal_times *t, size_t place, double factor) {
    stretch s = {place, place + 1};
    while (s.first > 0 && t->sorted[s.first - 1] > t->sorted[place] / factor)
        s.first--;
    while (s.end < t->intervals && t->sorted[s.end] < t->sorted[place] * factor)
        s.end++;
    return s;
}

/* The clock of which those intervals are one step. */
static signal_clock clock_of(const signal_times *t, stretch singles) {
    double step = 0;
    for (size_t i = singles.first; i < singles.end; i++)
        step += t->sorted[i] / (double)length_of(singles);
    const double shortest = t->sorted[singles.first], longest = t->sorted[singles.end - 1];
    const double jitter = fmax(step - shortest, longest - step) / step;
    return (signal_clock){.step = step, .longest_step = longest, .tolerance = 2 * jitter + EXACT};
}

static double count_steps(signal_clock clock, double interval) {
    return interval <= clock.longest_step ? 1 : round(interval / clock.step);
}

/* From its whole number of steps, in steps; NaN for a pause or an irregular interval. */
static double error_of(signal_clock clock, double interval) {
    const double whole = count_steps(clock, interval), error = interval / clock.step - whole;
    return whole <= LONGEST_GAP && fabs(error) <= clock.tolerance ? error : NAN;
}

static bool errors_cancel(const signal_times *t, signal_clock clock) {
    double squares = 0, span_squares = 0, span_sum = 0;
    size_t regular = 0;
    for (size_t i = 0; i < t->intervals; i++) {
        const double error = error_of(clock, t->times[i + 1] - t->times[i]);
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

static bool explains_most(const signal_times *t, stretch singles, signal_clock clock) {
    size_t irregular = 0;
    for (size_t i = 0; i < t->intervals; i++)
        if (isnan(error_of(clock, t->sorted[i])))
            irregular++;
    return (double)length_of(singles) >= FEWEST_SINGLE * (double)t->intervals &&
           (double)irregular <= MOST_IRREGULAR * (double)t->intervals;
}

/* The intervals of the median's length, and of the next length: the shorter one if there is such.
 */
static stretch two_commonest(const signal_times *t) {
    stretch pair = stretch_around(t, t->intervals / 2, 1 + EQUAL);
    if (pair.first > t->intervals / 100)
        pair.first = stretch_around(t, pair.first - 1, 1 + EQUAL).first;
    else if (pair.end < t->intervals)
        pair.end = stretch_around(t, pair.end, 1 + EQUAL).end;
    return pair;
}

/* Even times that were rounded, as 0.033, 0.067 and 0.100, have steps of two lengths and hardly any
 * shorter. Where one is twice the other, they could also be steps and gaps. */
static bool fit_rounded(const signal_times *t, signal_clock *clock) {
    const stretch pair = two_commonest(t);
    *clock = clock_of(t, pair);
    const double ratio = clock->longest_step / t->sorted[pair.first];
    return pair.first <= t->intervals / 100 && explains_most(t, pair, *clock) &&
           (ratio < 1.75 || (ratio < 2 + EXACT && errors_cancel(t, *clock)));
}

/* One step is about the shortest tenth of the intervals, less the outermost hundredth of those. */
static bool fit_jittered(const signal_times *t, signal_clock *clock) {
    stretch singles = stretch_around(t, t->intervals / 10, 1.5);
    const size_t glitches = length_of(singles) / 200;
    singles = (stretch){singles.first + glitches, singles.end - glitches};
    *clock = clock_of(t, singles);
    const double jitter = (clock->tolerance - EXACT) / 2;
    return jitter <= MOST_JITTER && explains_most(t, singles, *clock) &&
           (jitter <= EXACT || errors_cancel(t, *clock));
}

static bool fit_steady(const signal_times *t, signal_clock *clock) {
    const stretch usual = stretch_around(t, t->intervals / 2, 2);
    *clock = clock_of(t, usual);
    clock->tolerance = 0;
    return (double)length_of(usual) >= (1 - MOST_IRREGULAR) * (double)t->intervals;
}

/* A counter in such small steps would also end in 60 to 99. */
static bool is_calendar(const signal_times *t, double step) {
    for (size_t i = 0; i <= t->intervals; i++)
        if (t->times[i] != floor(t->times[i]) || t->times[i] < 0 || fmod(t->times[i], 100) >= 60)
            return false;
    return step <= 30;
}

bool find_clock(const double *times, size_t count, signal_clock *clock, topotip_error *error) {
    *clock = (signal_clock){0};
    if (count < 3)
        return true;
    double *sorted = calloc(count - 1, sizeof *sorted);
    if (!sorted)
        return OUT_OF_MEMORY(error);
    for (size_t i = 1; i < count; i++)
        sorted[i - 1] = times[i] - times[i - 1];
    qsort(sorted, count - 1, sizeof *sorted, ascending);
    const signal_times t = {.times = times, .sorted = sorted, .intervals = count - 1};
    if (fit_rounded(&t, clock) || fit_jittered(&t, clock) || fit_steady(&t, clock))
        clock->is_calendar = is_calendar(&t, clock->step);
    else
        *clock = (signal_clock){0};
    free(sorted);
    return true;
}

double count_absent(signal_clock clock, double before, double after) {
    if (clock.step == 0 || (clock.is_calendar && floor(before / 100) != floor(after / 100)))
        return 0;
    const double steps = count_steps(clock, after - before);
    const bool is_whole = clock.tolerance > 0 && !isnan(error_of(clock, after - before));
    return is_whole || steps > LONGEST_GAP ? steps - 1 : 0;
}
