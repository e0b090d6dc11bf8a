#include "events/step_test.h"

#include <math.h>

#include "base/numbers.h"
#include "events/dating.h"
#include "events/sampling.h"
#include "events/separation.h"
#include "events/tails.h"

/* Factors on a step's p-value. The fitted tails are those of the worst normal noise, which seldom
 * leaves clean stretches, and the curves are strongly correlated. So a clean step (is_clean) counts
 * as a fraction of a trial. Noise beyond sampling is often far from normal, with bursts on one
 * side, so any other step counts as several. Both were set on simulated sways, and `make validate`
 * measures the resulting rates on others. */
static const double CLEAN_TRIALS = 0.07, UNCLEAN_TRIALS = 8;
enum { MIN_CLEAN = 7, WIDEST_CLEAN = 2 };

/* The least step, in standard deviations of sampling. One point of n that jumps across the cloud
 * makes one of up to ONE_POINT / sqrt(n), which is no change of shape either. */
static const double MIN_STEP = 0.25, ONE_POINT = 5;

/* Windows of a signal overlap, and one odd stretch steps into them and out again. And slow points
 * can swing a measure for many frames. So there, and where it is gradual, a change must also be
 * this many standard errors of sampling. */
static const double BEYOND_SAMPLING = 3;

/* An erratic curve jumps by a few of its deviations with no change in the cloud, so its step must
 * be MIN_ERRATIC_STEP of them. Between very similar frames such a jump dwarfs the noise. So if the
 * noise is under LIVELY_SHARE of the deviation, another curve must have CORROBORATING_ODDS at the
 * same frames. */
static const double MIN_ERRATIC_STEP = 2.5, LIVELY_SHARE = 0.33, CORROBORATING_ODDS = 0;

/* A few outliers move a measure by up to this many of their frame's own deviations, and may well
 * recur for fewer frames than this. */
static const double BEYOND_OUTLIERS = 3;
enum { BRIEF_BLOCKS = 5 };

/* A spread along a common axis has not merely turned if the shape moved by this many standard
 * errors. */
static const double NOT_TURNED_Z = 4.5;
enum { OUTLINE_BLOCKS = 20 };

/* The levels on either side of a step are read from so many blocks. */
enum { NEAR_BLOCKS = 8 };

/* Whether the step is more than a change in the number of points explains, within `reach` blocks of
 * it. */
static bool outweighs_count(const tt_evidence *evidence, const tt_curve *curve,
                            const tt_window *window, tt_ramp ramp, size_t reach, double variance) {
    const size_t first = ramp.last_old - tt_min(ramp.last_old, reach - 1);
    const size_t last = tt_min(ramp.first_new + reach, window->count) - 1;
    const tt_span before = {window->blocks[first].first, window->blocks[ramp.last_old].last + 1};
    const tt_span after = {window->blocks[ramp.first_new].first, window->blocks[last].last + 1};
    const double change = tt_count_change(evidence, before, after);
    if (curve->follows_count)
        return change == 0;
    return fabs(tt_rise_across(window, ramp)) >=
           TT_BEYOND_COUNT * sqrt(variance * (1 - exp(-change)));
}

static bool is_corroborated(const tt_evidence *evidence, const tt_window *erratic, tt_ramp ramp) {
    const tt_span span = {erratic->blocks[0].first, erratic->blocks[erratic->count - 1].last + 1};
    const tt_ramp frames = tt_ramp_in_frames(erratic, ramp);
    for (const tt_curve *curve = evidence->curves; curve < evidence->curves + evidence->curve_count;
         curve++) {
        if (curve->share == 0 || curve->erratic || curve->turns)
            continue;
        tt_window window;
        tt_fill_window(evidence, curve, span, TT_BLOCKS, &window);
        const tt_ramp same = tt_ramp_in_blocks(&window, frames);
        if (window.count >= 4 && same.last_old < same.first_new &&
            tt_ramp_odds(&window, same) > CORROBORATING_ODDS)
            return true;
    }
    return false;
}

static bool outline_moved(const tt_evidence *evidence, const tt_window *turning, tt_ramp ramp) {
    const tt_span span = {turning->blocks[0].first, turning->blocks[turning->count - 1].last + 1};
    const tt_ramp frames = tt_ramp_in_frames(turning, ramp);
    const topotip_indicator indicators[] = {TOPOTIP_SIZE, TOPOTIP_ELONGATION};
    for (size_t k = 0; k < sizeof indicators / sizeof *indicators; k++) {
        tt_window window;
        tt_fill_window(evidence, &evidence->curves[indicators[k]], span, TT_BLOCKS, &window);
        const tt_ramp same = tt_ramp_in_blocks(&window, frames);
        if (same.last_old == same.first_new)
            continue;
        const size_t before = tt_min(same.last_old + 1, OUTLINE_BLOCKS);
        const size_t after = tt_min(window.count - same.first_new, OUTLINE_BLOCKS);
        const double rise =
            tt_merge_blocks(&window, same.first_new, same.first_new + after).value -
            tt_merge_blocks(&window, same.last_old + 1 - before, same.last_old + 1).value;
        const double noise =
            fmax(tt_window_noise(&window), sqrt(tt_merge_blocks(&window, 0, window.count).variance /
                                                (double)window.frames_per_block));
        if (fabs(rise) >= NOT_TURNED_Z * noise * sqrt(1 / (double)before + 1 / (double)after))
            return true;
    }
    return false;
}

static bool ramp_matters(const tt_evidence *evidence, const tt_curve *curve,
                         const tt_window *window, tt_ramp ramp) {
    const tt_span before = {ramp.last_old - tt_min(ramp.last_old, NEAR_BLOCKS - 1),
                            ramp.last_old + 1};
    const tt_span after = {ramp.first_new, tt_min(ramp.first_new + NEAR_BLOCKS, window->count)};
    const double variance = fmax(tt_merge_blocks(window, before.start, before.end).variance,
                                 tt_merge_blocks(window, after.start, after.end).variance);
    const double points =
        evidence->rows[window->blocks[ramp.last_old].last]->profile.effective_points;
    double least = curve->erratic ? MIN_ERRATIC_STEP : fmax(MIN_STEP, ONE_POINT / sqrt(points));
    if (tt_min(tt_length(before), tt_length(after)) * window->frames_per_block < BRIEF_BLOCKS)
        least = fmax(least, BEYOND_OUTLIERS);
    if (curve->turns && !outline_moved(evidence, window, ramp))
        return false;
    if (fabs(tt_rise_across(window, ramp)) < least * sqrt(variance) ||
        !outweighs_count(evidence, curve, window, ramp, 2, variance) ||
        !outweighs_count(evidence, curve, window, ramp, NEAR_BLOCKS, variance))
        return false;
    const bool gradual =
        tt_width(ramp) > 1 && tt_is_gradual(evidence, tt_ramp_in_frames(window, ramp));
    if ((evidence->series->is_trajectory || gradual) &&
        tt_compare_blocks(window, before, after).z < BEYOND_SAMPLING)
        return false;
    const bool lively = !evidence->series->is_trajectory &&
                        tt_window_noise(window) >= LIVELY_SHARE * sqrt(variance);
    return !curve->erratic || lively || is_corroborated(evidence, window, ramp);
}

bool tt_step_matters(const tt_evidence *evidence, const tt_curve *curve, const tt_window *window,
                     const tt_step *step) {
    for (size_t k = 0; k < step->ramp_count; k++)
        if (!ramp_matters(evidence, curve, window, step->ramps[k]))
            return false;
    return step->ramp_count > 0;
}

/* Whether the step is sharp, and lies between long stretches that are nothing but samples. */
static bool is_clean(const tt_window *window, const tt_step *step) {
    if (step->ramp_count == 0 || window->spikes > 1 || tt_width(step->ramps[0]) > WIDEST_CLEAN)
        return false;
    tt_span stretches[3];
    for (size_t k = 0; k <= step->ramp_count; k++) {
        stretches[k] =
            (tt_span){k > 0 ? step->ramps[k - 1].first_new : 0,
                      k < step->ramp_count ? step->ramps[k].last_old + 1 : window->count};
        if (tt_length(stretches[k]) < MIN_CLEAN)
            return false;
    }
    return tt_are_like_samples(window, stretches, step->ramp_count + 1);
}

static double log_p_by_odds(const tt_curve *curve, const tt_window *window, const tt_step *step) {
    const bool clean = !curve->erratic && is_clean(window, step);
    if (curve->clean_steps_only && !clean)
        return INFINITY;
    return tt_log_tail(TT_ANY_STEP, step->strength) + log(clean ? CLEAN_TRIALS : UNCLEAN_TRIALS);
}

static double log_p_by_separation(const tt_curve *curve, const tt_window *window,
                                  const tt_step *step) {
    if (curve->erratic || curve->clean_steps_only || !isfinite(step->strength))
        return INFINITY;
    return fmin(tt_log_tail(TT_SEPARATION, step->strength),
                tt_log_p_of_magnitude(curve, window, step->ramps[0]));
}

double tt_test_window(const tt_evidence *evidence, const tt_curve *curve, const tt_window *window,
                      tt_step_rules rules, double trials, tt_step *step) {
    const tt_steps best = tt_best_steps(window, rules);
    const double by_odds = log_p_by_odds(curve, window, &best.by_odds);
    const double by_separation = log_p_by_separation(curve, window, &best.by_separation);
    *step = by_separation < by_odds ? best.by_separation : best.by_odds;
    const double log_p = tt_bonferroni(evidence, fmin(by_odds, by_separation),
                                       trials / (TT_STEPS_SHARE * curve->share));
    return tt_is_significant(log_p) && tt_step_matters(evidence, curve, window, step) ? log_p : 0;
}
