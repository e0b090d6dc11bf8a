#include "events/step_test.h"

#include <math.h>

#include "base/numbers.h"
#include "events/dating.h"
#include "events/sampling.h"
#include "events/separation.h"
#include "events/tails.h"

/* The tails are those of the worst normal noise, which seldom leaves clean stretches, while the
 * curves largely repeat each other. So a clean step is a fraction of a look. Noise beyond sampling
 * is often far from normal, with bursts on one side, and so any other step counts as several. Both
 * factors were set on simulated sways, and `make validate` measures the rates that result on
 * others. */
static const double CLEAN_LOOKS = 0.07, UNCLEAN_LOOKS = 8;
enum { FEWEST_CLEAN = 7, WIDEST_CLEAN = 2 };

/* The least step, in standard deviations of sampling. One point of n that jumps across the cloud
 * makes one of up to ONE_POINT / sqrt(n), which is no change of shape either. */
static const double LEAST_STEP = 0.25, ONE_POINT = 5;

/* Windows of a signal overlap, and one odd stretch steps into them and out again. And slow points
 * can swing a measure for many frames. So there, and where it is gradual, a change must also be
 * this many standard errors of sampling. */
static const double BEYOND_SAMPLING = 3;

/* An erratic curve leaps by a few of its deviations unprovoked, and far more in frames that are
 * much alike. So if its noise is under a share of that deviation, another curve must have such log
 * odds at the same frames. */
static const double LEAST_ERRATIC_STEP = 2.5, LIVELY_SHARE = 0.33, CORROBORATING_ODDS = 0;

/* A few outliers move a measure by up to this many of their frame's own deviations, and may well
 * recur for fewer frames than this. */
static const double BEYOND_OUTLIERS = 3;
enum { BRIEF_BLOCKS = 5 };

/* A spread along a common axis has not merely turned if the shape moved by this many standard
 * errors. */
static const double NOT_TURNED_Z = 4.5;
enum { WITNESS_BLOCKS = 20 };

/* The levels on either side of a step are read from so many blocks. */
enum { NEAR_BLOCKS = 8 };

static bool outweighs_count(const tt_evidence *e, const tt_curve *curve, const tt_window *w,
                            tt_ramp ramp, size_t reach, double variance) {
    const size_t first = ramp.last_old - tt_min(ramp.last_old, reach - 1);
    const size_t last = tt_min(ramp.first_new + reach, w->count) - 1;
    const tt_span before = {w->blocks[first].first, w->blocks[ramp.last_old].last + 1};
    const tt_span after = {w->blocks[ramp.first_new].first, w->blocks[last].last + 1};
    const double change = tt_count_change(e, before, after);
    if (curve->follows_count)
        return change == 0;
    return fabs(tt_rise_across(w, ramp)) >= TT_BEYOND_COUNT * sqrt(variance * (1 - exp(-change)));
}

static bool is_corroborated(const tt_evidence *e, const tt_window *erratic, tt_ramp ramp) {
    const tt_span span = {erratic->blocks[0].first, erratic->blocks[erratic->count - 1].last + 1};
    const tt_ramp frames = tt_ramp_in_frames(erratic, ramp);
    for (const tt_curve *curve = e->curves; curve < e->curves + e->curve_count; curve++) {
        if (curve->share == 0 || curve->erratic || curve->turns)
            continue;
        tt_window w;
        tt_open_window(e, curve, span, TT_BLOCKS, &w);
        const tt_ramp same = tt_ramp_in_blocks(&w, frames);
        if (w.count >= 4 && same.last_old < same.first_new &&
            tt_ramp_odds(&w, same) > CORROBORATING_ODDS)
            return true;
    }
    return false;
}

static bool outline_moved(const tt_evidence *e, const tt_window *turning, tt_ramp ramp) {
    const tt_span span = {turning->blocks[0].first, turning->blocks[turning->count - 1].last + 1};
    const tt_ramp frames = tt_ramp_in_frames(turning, ramp);
    const topotip_indicator witnesses[] = {TOPOTIP_SIZE, TOPOTIP_ELONGATION};
    for (size_t k = 0; k < sizeof witnesses / sizeof *witnesses; k++) {
        tt_window w;
        tt_open_window(e, &e->curves[witnesses[k]], span, TT_BLOCKS, &w);
        const tt_ramp same = tt_ramp_in_blocks(&w, frames);
        if (same.last_old == same.first_new)
            continue;
        const size_t before = tt_min(same.last_old + 1, WITNESS_BLOCKS);
        const size_t after = tt_min(w.count - same.first_new, WITNESS_BLOCKS);
        const double rise =
            tt_merge_blocks(&w, same.first_new, same.first_new + after).value -
            tt_merge_blocks(&w, same.last_old + 1 - before, same.last_old + 1).value;
        const double noise =
            fmax(tt_window_noise(&w),
                 sqrt(tt_merge_blocks(&w, 0, w.count).variance / (double)w.frames_per_block));
        if (fabs(rise) >= NOT_TURNED_Z * noise * sqrt(1 / (double)before + 1 / (double)after))
            return true;
    }
    return false;
}

static bool ramp_matters(const tt_evidence *e, const tt_curve *curve, const tt_window *w,
                         tt_ramp ramp) {
    const tt_span before = {ramp.last_old - tt_min(ramp.last_old, NEAR_BLOCKS - 1),
                            ramp.last_old + 1};
    const tt_span after = {ramp.first_new, tt_min(ramp.first_new + NEAR_BLOCKS, w->count)};
    const double variance = fmax(tt_merge_blocks(w, before.start, before.end).variance,
                                 tt_merge_blocks(w, after.start, after.end).variance);
    const double points = e->rows[w->blocks[ramp.last_old].last]->profile.effective_points;
    double least = curve->erratic ? LEAST_ERRATIC_STEP : fmax(LEAST_STEP, ONE_POINT / sqrt(points));
    if (tt_min(tt_length(before), tt_length(after)) * w->frames_per_block < BRIEF_BLOCKS)
        least = fmax(least, BEYOND_OUTLIERS);
    if (curve->turns && !outline_moved(e, w, ramp))
        return false;
    if (fabs(tt_rise_across(w, ramp)) < least * sqrt(variance) ||
        !outweighs_count(e, curve, w, ramp, 2, variance) ||
        !outweighs_count(e, curve, w, ramp, NEAR_BLOCKS, variance))
        return false;
    const bool gradual = tt_width(ramp) > 1 && tt_is_gradual(e, tt_ramp_in_frames(w, ramp));
    if ((e->series->is_trajectory || gradual) &&
        tt_compare_blocks(w, before, after).z < BEYOND_SAMPLING)
        return false;
    const bool lively =
        !e->series->is_trajectory && tt_window_noise(w) >= LIVELY_SHARE * sqrt(variance);
    return !curve->erratic || lively || is_corroborated(e, w, ramp);
}

bool tt_step_matters(const tt_evidence *e, const tt_curve *curve, const tt_window *w,
                     const tt_step *step) {
    for (size_t k = 0; k < step->ramp_count; k++)
        if (!ramp_matters(e, curve, w, step->ramps[k]))
            return false;
    return step->ramp_count > 0;
}

/* Whether the step is sharp, and lies between long stretches that are nothing but samples. */
static bool is_clean(const tt_window *w, const tt_step *step) {
    if (step->ramp_count == 0 || w->spikes > 1 || tt_width(step->ramps[0]) > WIDEST_CLEAN)
        return false;
    tt_span stretches[3];
    for (size_t k = 0; k <= step->ramp_count; k++) {
        stretches[k] = (tt_span){k > 0 ? step->ramps[k - 1].first_new : 0,
                                 k < step->ramp_count ? step->ramps[k].last_old + 1 : w->count};
        if (tt_length(stretches[k]) < FEWEST_CLEAN)
            return false;
    }
    return tt_are_like_samples(w, stretches, step->ramp_count + 1);
}

static double log_p_by_odds(const tt_curve *curve, const tt_window *w, const tt_step *step) {
    const bool clean = !curve->erratic && is_clean(w, step);
    if (curve->clean_steps_only && !clean)
        return INFINITY;
    return tt_log_tail(TT_ANY_STEP, step->strength) + log(clean ? CLEAN_LOOKS : UNCLEAN_LOOKS);
}

static double log_p_by_separation(const tt_curve *curve, const tt_window *w, const tt_step *step) {
    if (curve->erratic || curve->clean_steps_only || !isfinite(step->strength))
        return INFINITY;
    return fmin(tt_log_tail(TT_SEPARATION, step->strength),
                tt_log_p_of_sheer_size(curve, w, step->ramps[0]));
}

double tt_test_window(const tt_evidence *e, const tt_curve *curve, const tt_window *w,
                      tt_step_rules rules, double looks, tt_step *step) {
    const tt_steps best = tt_best_steps(w, rules);
    const double by_odds = log_p_by_odds(curve, w, &best.by_odds);
    const double by_separation = log_p_by_separation(curve, w, &best.by_separation);
    *step = by_separation < by_odds ? best.by_separation : best.by_odds;
    const double log_p =
        tt_allow_for(e, fmin(by_odds, by_separation), looks / (TT_STEPS_SHARE * curve->share));
    return tt_is_significant(log_p) && tt_step_matters(e, curve, w, step) ? log_p : 0;
}
