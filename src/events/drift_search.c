/* Each curve is cut at its turning points into legs, and each leg is tested as one drift. */
#include "events/drift_search.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/numbers.h"
#include "base/statistics.h"
#include "base/work.h"
#include "events/drift_fit.h"
#include "events/sampling.h"
#include "events/separation.h"
#include "events/tails.h"

/* There is a turning point where the curve goes back by half of its range, and by more deviations
 * than its noise does. In a short series, those deviations of sampling are enough. */
static const double TURN_SHARE = 0.5, TURN_DEVIATIONS = 4.5;

/* A curve may go and come back. One that turns again is swaying, unless it rests between its moves:
 * for a few blocks on each side, and twice as long in all as it moves. */
enum { MAX_LEGS = 2, MIN_AT_REST = 4, BLOCKS_PER_MOVE = 3 };

/* Cutting a sway at its turning points makes false drifts this many times as likely, per leg. */
static const double TRIALS_PER_LEG = 10;

/* Factors on the p-value, as in step_test.c: for noise no rougher than sampling, and for other
 * noise. */
static const double CLEAN_TRIALS = 0.33, UNCLEAN_TRIALS = 3;

/* A level that is held only briefly may be one burst of a lopsided sway. Where the curve also turns
 * or has spikes, it is left to the search for steps. */
static const double BRIEF_TRIALS = 20;

/* A curve that makes more than this share of its move during a step has merely stepped. */
static const double MAX_IN_A_STEP = 0.5;

/* From so many frames on, one odd frame among others is a spike. */
enum { MIN_FOR_SPIKES = 6 };

typedef struct leg_list {
    size_t count;
    tt_span spans[TT_BLOCKS]; /* of frames. Neighbours share the turning point */
} leg_list;

static double least_turn(const tt_evidence *evidence, const tt_window *window) {
    if (tt_is_short(evidence))
        return TURN_DEVIATIONS * sqrt(tt_merge_blocks(window, 0, window->count).variance);
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < window->count; i++) {
        low = fmin(low, window->blocks[i].value);
        high = fmax(high, window->blocks[i].value);
    }
    return fmax(TURN_SHARE * (high - low), TURN_DEVIATIONS * tt_window_roughness(window));
}

static leg_list find_legs(const tt_window *window, double turn, tt_span segment) {
    leg_list found = {.count = 1, .spans = {segment}};
    const tt_block *lowest = window->blocks, *highest = window->blocks;
    int direction = 0;
    for (const tt_block *block = window->blocks; block < window->blocks + window->count; block++) {
        if (block->value < lowest->value)
            lowest = block;
        if (block->value > highest->value)
            highest = block;
        const bool rises = direction <= 0 && block->value > lowest->value + turn;
        const bool falls = direction >= 0 && block->value < highest->value - turn;
        if (!rises && !falls)
            continue;
        const tt_block *extreme = rises ? lowest : highest;
        if (direction != 0) {
            const size_t frame = (extreme->first + extreme->last) / 2;
            found.spans[found.count - 1].end = frame + 1;
            found.spans[found.count++] = (tt_span){frame, segment.end};
        }
        direction = rises ? 1 : -1;
        lowest = highest = block;
    }
    return found;
}

/* A short series keeps its first and last frames, since a change may well rest on one of them. */
static void open_without_spikes(const tt_evidence *evidence, const tt_curve *curve, tt_span span,
                                tt_window *window) {
    tt_fill_window(evidence, curve, span, TT_BLOCKS, window);
    if (window->count < MIN_FOR_SPIKES)
        return;
    tt_window cleaned = *window;
    tt_remove_spikes(&cleaned);
    const bool ends_kept =
        cleaned.blocks[0].first == window->blocks[0].first &&
        cleaned.blocks[cleaned.count - 1].last == window->blocks[window->count - 1].last;
    if (ends_kept || !tt_is_short(evidence))
        *window = cleaned;
}

double tt_short_log_p(const tt_evidence *evidence, const tt_curve *curve, double z) {
    const double frames = (double)evidence->frames, pairs = frames * (frames - 1) / 2;
    return tt_bonferroni(evidence, tt_log_normal_tail(z),
                         pairs / ((TT_STEPS_SHARE + TT_DRIFTS_SHARE) * curve->share));
}

/* Whether a window ends, or began, within a sway's memory of the change. */
static bool is_brief(const tt_window *window, tt_drift drift, size_t frames) {
    const size_t blocks = tt_min(drift.ramp.first_new, window->count - 1 - drift.ramp.last_old);
    return (double)(blocks * window->frames_per_block) < tt_longest_memory(window, frames).smooth;
}

static double log_p_of(const tt_evidence *evidence, const tt_curve *curve, const tt_window *window,
                       tt_drift drift, size_t legs, double trials) {
    if (tt_is_short(evidence))
        return tt_short_log_p(evidence, curve, drift.z);
    trials /= TT_DRIFTS_SHARE * curve->share;
    /* Slow sampling noise seldom passes the other test, so this one can be the more lenient. */
    const double against_sampling =
        tt_bonferroni(evidence, tt_log_normal_tail(drift.z), trials * TT_DRIFTS_SHARE);
    if (!tt_is_significant(against_sampling))
        return against_sampling;
    if (is_brief(window, drift, evidence->frames) && (legs > 1 || window->spikes > 0))
        return 0;
    if (is_brief(window, drift, evidence->frames))
        trials *= BRIEF_TRIALS;
    const double odds =
        tt_drift_odds(window, drift.ramp, tt_longest_memory(window, evidence->frames));
    const double by_odds = tt_log_tail(TT_DRIFT, odds) +
                           log(tt_is_as_rough_as_sampling(window) ? CLEAN_TRIALS : UNCLEAN_TRIALS);
    const double against_sways = fmin(by_odds, tt_log_p_of_magnitude(curve, window, drift.ramp));
    return fmax(against_sampling, tt_bonferroni(evidence, against_sways, trials));
}

/* Makes each leg reach over the rests on either side of it, up to its neighbours' moves. */
static void widen_legs(const tt_evidence *evidence, const tt_curve *curve, leg_list *cut) {
    tt_ramp moves[TT_BLOCKS];
    for (size_t i = 0; i < cut->count; i++) {
        tt_window window;
        tt_sums sums;
        tt_fill_window(evidence, curve, cut->spans[i], TT_BLOCKS, &window);
        if (window.count < 2)
            return;
        tt_sum_window(&window, &sums);
        moves[i] = tt_ramp_in_frames(&window, tt_fit_ramp(&sums));
    }
    for (size_t i = 1; i < cut->count; i++) {
        cut->spans[i].start = moves[i - 1].first_new;
        cut->spans[i - 1].end = moves[i].last_old + 1;
    }
}

static bool rests_beside(const tt_window *window, tt_ramp ramp) {
    return ramp.last_old + 1 >= MIN_AT_REST && window->count - ramp.first_new >= MIN_AT_REST &&
           BLOCKS_PER_MOVE * tt_width(ramp) <= window->count;
}

static topotip_status search_curve(const tt_evidence *evidence, const tt_curve *curve,
                                   tt_span segment, tt_list *found) {
    TT_TRY(tt_check_cancel(evidence->settings->cancel));
    tt_window window;
    open_without_spikes(evidence, curve, segment, &window);
    if (window.count < 2)
        return TOPOTIP_OK;
    leg_list cut = find_legs(&window, least_turn(evidence, &window), segment);
    if (cut.count > 1)
        widen_legs(evidence, curve, &cut);
    const double trials = (double)evidence->frames / (double)tt_length(segment) *
                          (cut.count > 1 ? TRIALS_PER_LEG * (double)cut.count : 1);
    for (size_t i = 0; i < cut.count; i++) {
        if (cut.count > 1)
            open_without_spikes(evidence, curve, cut.spans[i], &window);
        if (window.count < 2)
            continue;
        const tt_drift drift = tt_fit_drift(evidence, curve, &window);
        if (cut.count > MAX_LEGS && !tt_is_short(evidence) && !rests_beside(&window, drift.ramp))
            continue;
        const double log_p = log_p_of(evidence, curve, &window, drift, cut.count, trials);
        if (!tt_is_significant(log_p))
            continue;
        tt_change change = tt_date_drift(&window, drift);
        change.curve = curve;
        change.log_p = log_p;
        change.gradual = tt_is_gradual(evidence, change.ramp);
        TT_TRY(tt_add_change(found, change));
    }
    return TOPOTIP_OK;
}

static int clearest_first(const void *left, const void *right) {
    const tt_change *a = left, *b = right;
    return a->log_p != b->log_p ? TT_COMPARE(a->log_p, b->log_p) : TT_COMPARE(a->curve, b->curve);
}

/* Whether they share over a third of the shorter, and so are one change seen in two curves. */
static bool are_the_same(tt_ramp a, tt_ramp b) {
    const size_t start = tt_max(a.last_old, b.last_old), end = tt_min(a.first_new, b.first_new);
    return end > start && 3 * (end - start) > tt_min(tt_width(a), tt_width(b));
}

static bool is_among(const tt_list *drifts, tt_ramp ramp) {
    for (size_t i = 0; i < drifts->count; i++)
        if (are_the_same(tt_change_at(drifts, i)->ramp, ramp))
            return true;
    return false;
}

static double rise_over(const tt_evidence *evidence, const tt_curve *curve, tt_ramp ramp) {
    const tt_span before = {ramp.last_old, ramp.last_old + 1};
    const tt_span after = {ramp.first_new, ramp.first_new + 1};
    return fabs(tt_compare_frames(evidence, curve, before, after).change);
}

/* Whether the drift is under way at the step, and is more than that step seen again. */
static bool runs_through(const tt_evidence *evidence, const tt_change *drift,
                         const tt_change *step) {
    return drift->gradual && tt_ramps_meet(drift->ramp, step->ramp, 0) &&
           tt_width(drift->ramp) > 2 * tt_width(step->ramp) &&
           rise_over(evidence, drift->curve, step->ramp) <
               MAX_IN_A_STEP * rise_over(evidence, drift->curve, drift->ramp);
}

static bool can_drift(const tt_evidence *evidence, const tt_curve *curve) {
    return curve->share > 0 && !curve->erratic && !curve->turns &&
           (!curve->clean_steps_only || tt_is_short(evidence));
}

/* Adds the clearest view of each drift in the span that is new. If `step` is not NULL, they must
 * run through it. */
static topotip_status search_span(const tt_evidence *evidence, tt_span span, const tt_change *step,
                                  tt_list *drifts) {
    tt_list found = {0};
    topotip_status status = TOPOTIP_OK;
    for (size_t k = 0; k < evidence->curve_count && status == TOPOTIP_OK; k++)
        if (can_drift(evidence, &evidence->curves[k]))
            status = search_curve(evidence, &evidence->curves[k], span, &found);
    if (found.count > 1)
        qsort(found.items, found.count, sizeof(tt_change), clearest_first);
    for (size_t i = 0; i < found.count && status == TOPOTIP_OK; i++) {
        const tt_change *drift = tt_change_at(&found, i);
        if (!is_among(drifts, drift->ramp) && (!step || runs_through(evidence, drift, step)))
            status = tt_add_change(drifts, *drift);
    }
    free(found.items);
    return status;
}

topotip_status tt_find_drifts(const tt_evidence *evidence, const tt_list *steps, tt_list *drifts) {
    for (size_t i = 0; i <= steps->count; i++)
        TT_TRY(search_span(evidence, tt_segment(evidence, steps, i), NULL, drifts));
    /* A step in one curve can cut a drift in another off from the level that it left. */
    for (size_t i = 0; i < steps->count; i++) {
        const tt_span both = {tt_segment(evidence, steps, i).start,
                              tt_segment(evidence, steps, i + 1).end};
        TT_TRY(search_span(evidence, both, tt_change_at(steps, i), drifts));
    }
    tt_sort_by_time(drifts);
    return TOPOTIP_OK;
}
