#include "events/separation.h"

#include <math.h>

#include "base/statistics.h"

/* A median's noise is then about a third of its value. */
enum { MIN_AT_REST = 7 };

/* A level is never taken to be steadier than this share of the sampling deviation. */
static const double MIN_DEVIATION = 0.25;

/* The standard deviation of the widest sway that is allowed for, as a log ratio of sizes. It is at
 * least UNSEEN_SWAY, however still the curve seems. It is SWAY_PER_SCATTER times the scatter of the
 * quieter level, or RESTLESS_SWAY if neither level is long enough to show one. A stretch by such a
 * ratio moves the elongation, a spread or a correlation by up to as much, and a centre may sway by
 * that share of the size. */
static const double UNSEEN_SWAY = 0.2, RESTLESS_SWAY = 0.35, SWAY_PER_SCATTER = 1.75;

/* By medians, which the transition's own tails hardly move. */
static tt_median_mad level_of(const tt_window *window, tt_span blocks) {
    double values[TT_BLOCKS];
    for (size_t i = blocks.start; i < blocks.end; i++)
        values[i - blocks.start] = window->blocks[i].value;
    tt_median_mad level = tt_robust_spread(values, tt_length(blocks));
    const double sampling = tt_merge_blocks(window, blocks.start, blocks.end).variance /
                            (double)window->frames_per_block;
    level.deviation = fmax(level.deviation, MIN_DEVIATION * sqrt(sampling));
    return level;
}

double tt_log_separation(const tt_window *window, tt_ramp ramp) {
    const tt_span before = {0, ramp.last_old + 1}, after = {ramp.first_new, window->count};
    if (tt_width(ramp) == 0 || tt_length(before) < MIN_AT_REST || tt_length(after) < MIN_AT_REST)
        return -INFINITY;
    const tt_median_mad a = level_of(window, before), b = level_of(window, after);
    return log(fabs(b.median - a.median) / fmax(a.deviation, b.deviation));
}

/* Of a slow sway's variance, about the most that is left in its mean over part of a window. */
static double share_left(const tt_window *window, tt_span part) {
    return 1 / (1 + 2 * (double)tt_length(part) / (double)window->count);
}

static double widest_sway(const tt_curve *curve, const tt_window *window, tt_span before,
                          tt_span after) {
    double scatter = INFINITY;
    if (tt_length(before) >= MIN_AT_REST)
        scatter = level_of(window, before).deviation;
    if (tt_length(after) >= MIN_AT_REST)
        scatter = fmin(scatter, level_of(window, after).deviation);
    /* A cloud may wander, turn or flex by any amount, so all but its size must show a rest. */
    const bool restless = isinf(scatter) && curve->indicator == TOPOTIP_SIZE;
    const double shown = restless ? RESTLESS_SWAY : SWAY_PER_SCATTER * scatter;
    return fmax(fmax(shown, tt_window_noise(window)), UNSEEN_SWAY);
}

static bool has_bounded_sway(const tt_curve *curve) {
    if (curve->moment)
        return curve->moment->kind != TOPOTIP_SKEW;
    return curve->indicator == TOPOTIP_SIZE || curve->indicator == TOPOTIP_ELONGATION;
}

double tt_log_p_of_magnitude(const tt_curve *curve, const tt_window *window, tt_ramp ramp) {
    if (!has_bounded_sway(curve))
        return INFINITY;
    const tt_span before = {0, ramp.last_old + 1}, after = {ramp.first_new, window->count};
    const double change = level_of(window, after).median - level_of(window, before).median;
    const double error = widest_sway(curve, window, before, after) *
                         sqrt(share_left(window, before) + share_left(window, after));
    return tt_log_normal_tail(change / error);
}
