/* Near a bifurcation a system recovers ever more slowly, so its fluctuations grow and their
 * autocorrelation changes. Either alone is common in a steady signal: an amplitude sways, and noise
 * comes in bursts. Both together are not, and so need less allowance for sways than other changes.
 * Before a period doubling the roughness grows, and before a fold the size. */
#include "events/slowing.h"

#include <math.h>

#include "base/numbers.h"
#include "base/statistics.h"
#include "events/window.h"

enum { SHORTEST_PAST = 6 };

/* How many of the last frames are compared. A step in the signal's level swells the size of a few
 * windows, so for the size only the most are. */
static const size_t RECENT_FRAMES[] = {2, 4, 8};
enum { RECENT_COUNTS = sizeof RECENT_FRAMES / sizeof *RECENT_FRAMES, TRIALS = RECENT_COUNTS + 1 };

/* Each of the two measures must have moved by so many standard errors. */
static const double EACH_Z = 2;

/* In a window of white noise, times its points: the variance of the log of a spread, and that of
 * the autocorrelation on Fisher's scale. As a floor they count for so many degrees of freedom. */
static const double SPREAD_VARIANCE = 0.75, CORRELATION_VARIANCE = 1.2, FLOOR_FREEDOM = 8;

/* The rise from the first `past` blocks to the last `recent`, in standard errors. The past shows
 * its own scatter, and for how many frames that lasts. */
static double rise_of(const tt_window *window, size_t past, size_t recent, double least_variance) {
    const tt_block before = tt_merge_blocks(window, 0, past);
    const tt_block after = tt_merge_blocks(window, window->count - recent, window->count);
    double scatter = 0, jitter = 0;
    for (size_t i = 0; i < past; i++) {
        scatter += tt_square(window->blocks[i].value - before.value);
        jitter += i > 0 ? tt_square(window->blocks[i].value - window->blocks[i - 1].value) / 2 : 0;
    }
    const double memory = fmax(jitter > 0 ? 2 * scatter / jitter - 1 : 1, fmax(window->overlap, 1));
    const double own = scatter / (double)(past - 1);
    const double of_past = fmax(own, least_variance * (double)past / before.points);
    const double of_recent = fmax(own, least_variance * (double)recent / after.points);
    return (after.value - before.value) / sqrt(of_past * fmin(memory / (double)past, 1) +
                                               of_recent * fmin(memory / (double)recent, 1));
}

static double log_p_of_pair(const tt_window *spread, const tt_window *correlation, size_t recent) {
    const size_t count = tt_min(spread->count, correlation->count);
    const size_t past = tt_max(count / 2, SHORTEST_PAST);
    if (past + recent > count)
        return 0;
    const double grew = rise_of(spread, past, recent, SPREAD_VARIANCE);
    const double moved = fabs(rise_of(correlation, past, recent, CORRELATION_VARIANCE));
    if (grew < EACH_Z || moved < EACH_Z)
        return 0;
    /* In a first-order autoregression with a coefficient r, chance moves the two together by this.
     */
    const double r = tanh(tt_merge_blocks(correlation, 0, past).value);
    const double together = sqrt(2 * r * r / (1 + r * r));
    const double z =
        tt_t_to_z((grew + moved) / sqrt(2 + 2 * together), (double)past / 2 + FLOOR_FREEDOM);
    return tt_log_normal_tail(z) - log(2); /* only growth counts */
}

static void keep_clearer(tt_slowing *best, double log_p, const tt_curve *curve) {
    if (log_p < best->log_p)
        *best = (tt_slowing){log_p, curve};
}

tt_slowing tt_test_slowing(const tt_evidence *evidence, tt_span span) {
    const tt_curve *size = &evidence->curves[TOPOTIP_SIZE];
    tt_slowing best = {0};
    double channels = 0;
    for (const tt_curve *curve = size; curve < evidence->curves + evidence->curve_count; curve++) {
        if (!curve->moment || curve->moment->kind != TOPOTIP_ROUGHNESS)
            continue;
        channels++;
        tt_window spread, correlation;
        tt_fill_window(evidence, curve + 1, span, TT_BLOCKS, &correlation); /* of its channel */
        tt_fill_window(evidence, curve, span, TT_BLOCKS, &spread);
        for (size_t k = 0; k < RECENT_COUNTS; k++)
            keep_clearer(&best, log_p_of_pair(&spread, &correlation, RECENT_FRAMES[k]), curve);
        tt_fill_window(evidence, size, span, TT_BLOCKS, &spread);
        keep_clearer(&best, log_p_of_pair(&spread, &correlation, RECENT_FRAMES[RECENT_COUNTS - 1]),
                     size);
    }
    if (best.curve)
        best.log_p = fmin(best.log_p + log(channels * TRIALS), 0);
    return best;
}
