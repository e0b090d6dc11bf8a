#include "events/family.h"

#include <math.h>

#include "base/numbers.h"

/* The median of a squared normal deviate. */
static const double MEDIAN_SQUARE = 0.4549;

enum { LONGEST_LAG = 3, FRAMES_PER_LAG = 16 };

/* Slow wandering excuses at most this multiple of the sampling variance. Otherwise a series that
 * never stops changing would pass for noise. */
static const double MOST_WANDER = 9;

/* Real shapes flutter by more than sampling explains. This is by how much, as a ratio of variances:
 * from frame to frame about any trend, or over a few frames. Medians keep the changes out of it. */
static double excess_variance(tt_signal signal, size_t frames, double *scratch) {
    const double *y = signal.values, *v = signal.variances;
    const size_t lag = tt_min(frames / FRAMES_PER_LAG, LONGEST_LAG);
    if (lag == 0)
        return 1; /* in so few frames, flutter cannot be told from drift */
    for (size_t t = 2; t < frames; t++)
        scratch[t - 2] =
            tt_square(y[t] - 2 * y[t - 1] + y[t - 2]) / (v[t] + 4 * v[t - 1] + v[t - 2]);
    const double flutter = tt_median(scratch, frames - 2) / MEDIAN_SQUARE;
    for (size_t t = lag; t < frames; t++)
        scratch[t - lag] = tt_square(y[t] - y[t - lag]) / (v[t] + v[t - lag]);
    const double wander = tt_median(scratch, frames - lag) / MEDIAN_SQUARE;
    return fmax(fmin(wander, fmax(flutter, MOST_WANDER)), 1);
}

/* The first of the three frames around t. */
static size_t neighbourhood(size_t t, size_t frames) {
    return tt_min(tt_max(t, 1), frames - 2) - 1;
}

static void accumulate(tt_signal signal, size_t frames, tt_sums *running) {
    for (size_t t = 0; t < frames; t++) {
        const double *y = signal.values + neighbourhood(t, frames),
                     *v = signal.variances + neighbourhood(t, frames);
        const double median =
            fmax(fmin(y[0], y[1]), fmin(fmax(y[0], y[1]), y[2])) - signal.values[0];
        const double w = 3 / (v[0] + v[1] + v[2]), x = (double)t;
        const tt_sums s = running[t];
        running[t + 1] = (tt_sums){s.w + w, s.wt + w * x, s.wtt + w * x * x, s.wy + w * median,
                                   s.wty + w * x * median};
    }
}

topotip_status tt_prepare_family(const tt_signal *signals, size_t members, size_t frames,
                                 tt_arena *arena, tt_family *family) {
    *family = (tt_family){.frames = frames, .members = members};
    for (size_t k = 0; k < members; k++) {
        double *variances = TT_NEW(arena, double, frames);
        family->running[k] = TT_NEW(arena, tt_sums, frames + 1);
        if (arena->failed)
            return TOPOTIP_NO_MEMORY;
        const double excess = excess_variance(signals[k], frames, variances);
        double mean = 0;
        for (size_t t = 0; t < frames; t++)
            mean += signals[k].variances[t] / (double)frames;
        /* The floor keeps one frame's weight from swamping the running sums. */
        for (size_t t = 0; t < frames; t++)
            variances[t] = excess * fmax(signals[k].variances[t], 1e-4 * mean);
        family->signals[k] = (tt_signal){signals[k].values, variances};
        accumulate(family->signals[k], frames, family->running[k]);
    }
    return TOPOTIP_OK;
}

tt_sums tt_sums_over(const tt_family *family, size_t member, tt_span span) {
    const tt_sums a = family->running[member][span.start], b = family->running[member][span.end];
    return (tt_sums){b.w - a.w, b.wt - a.wt, b.wtt - a.wtt, b.wy - a.wy, b.wty - a.wty};
}
