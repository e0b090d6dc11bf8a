/* One step hides another in the same window, since each is noise to the other. So short windows are
 * tried as well as long, the clearest step is taken first, and the stretches on either side of it
 * are then searched again. */
#include "events/steps.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/numbers.h"
#include "base/work.h"
#include "events/dating.h"
#include "events/sampling.h"
#include "events/separation.h"
#include "events/tails.h"
#include "series/crew.h"

/* The shortest window that shows its noise well. Each next is twice as long, and windows of one
 * length overlap by two thirds, which makes them about two looks at each frame. */
enum { SHORTEST_WINDOW = 24, WINDOW_BLOCKS = 48, OVERLAP = 3, OVERLAP_LOOKS = 2 };

/* Of the false steps that are allowed, the share of the windows that reach from change to change.
 */
static const double WHOLE_SHARE = 0.8;

/* The tails are those of the worst normal noise, which seldom leaves clean stretches, while the
 * curves largely repeat each other. So a clean step is a fraction of a look. Noise beyond sampling
 * is often far from normal, with bursts on one side, and so any other step counts as several. Both
 * factors were set on simulated sways, and `make validate` measures the rates that result on
 * others. */
static const double CLEAN_LOOKS = 0.13, UNCLEAN_LOOKS = 8;
enum { FEWEST_CLEAN = 7, WIDEST_CLEAN = 2 };

/* Where a window ends short of the series' end, a step needs this many blocks after it. The next
 * window sees it better, and fewer may be the tail of another change. */
enum { FEWEST_AT_INNER_END = 4 };

/* The least step, in standard deviations of sampling. One point of n that jumps across the cloud
 * makes one of up to ONE_POINT / sqrt(n), which is no change of shape either. */
static const double LEAST_STEP = 0.25, ONE_POINT = 5;

/* Windows of a signal overlap, and one odd stretch steps into them and out again. And slow points
 * can swing a measure for many frames. So there, and where it is gradual, a change must also be
 * this many standard errors of sampling. */
static const double BEYOND_SAMPLING = 3;

/* An erratic curve also creeps away from the reference, so only its sharp steps count. It leaps by
 * a few of its deviations unprovoked, and far more in frames that are much alike. So if its noise
 * is under a share of that deviation, another curve must have such log odds at the same frames. */
enum { WIDEST_ERRATIC = 2 };
static const double LEAST_ERRATIC_STEP = 2.5, LIVELY_SHARE = 0.33, CORROBORATING_ODDS = 0;

/* A few outliers move a measure by up to this many of their frame's own deviations, and may well
 * recur for fewer frames than this. */
static const double BEYOND_OUTLIERS = 3;
enum { BRIEF_BLOCKS = 5 };

/* A spread along a common axis has not merely turned if the shape moved by this many standard
 * errors. */
static const double NOT_TURNED_Z = 4.5;
enum { WITNESS_BLOCKS = 20 };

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
        const tt_ramp same = {tt_block_at(&w, frames.last_old), tt_block_at(&w, frames.first_new)};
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
        const tt_ramp same = {tt_block_at(&w, frames.last_old), tt_block_at(&w, frames.first_new)};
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

/* Writes the window's clearest step, and returns its log p-value: 0 if it does not matter. */
static double test_window(const tt_evidence *e, const tt_curve *curve, const tt_window *w,
                          tt_step_rules rules, double looks, tt_step *step) {
    const tt_steps best = tt_best_steps(w, rules);
    const double by_odds = log_p_by_odds(curve, w, &best.by_odds);
    const double by_separation = log_p_by_separation(curve, w, &best.by_separation);
    *step = by_separation < by_odds ? best.by_separation : best.by_odds;
    const double log_p =
        tt_allow_for(e, fmin(by_odds, by_separation), looks / (TT_STEPS_SHARE * curve->share));
    return tt_is_significant(log_p) && tt_step_matters(e, curve, w, step) ? log_p : 0;
}

double tt_step_log_p(const tt_evidence *e, const tt_curve *curve, const tt_window *w) {
    tt_step step;
    return test_window(e, curve, w, tt_usual_step_rules(w), 1 / WHOLE_SHARE, &step);
}

/* A window to search, and then its clearest step. */
typedef struct finding {
    tt_span window;
    size_t blocks;
    double looks;
    size_t count; /* 0 for none, or 2 for an episode */
    tt_change changes[2];
    bool separated; /* as in its step */
} finding;

static tt_step_rules rules_for(const tt_evidence *e, const tt_curve *curve, const tt_window *w,
                               tt_span span) {
    tt_step_rules rules = tt_usual_step_rules(w);
    if (span.start > 0 || curve->erratic)
        rules.fewest_before = FEWEST_AT_INNER_END;
    if (span.end < e->frames || curve->erratic)
        rules.fewest_after = FEWEST_AT_INNER_END;
    if (curve->erratic)
        rules.widest = WIDEST_ERRATIC;
    rules.episodes = !curve->erratic;
    return rules;
}

typedef struct search {
    const tt_evidence *evidence;
    tt_list findings;
    tt_list searched; /* the segments (tt_span) that have been */
} search;

static topotip_status search_window(void *context, size_t number, topotip_error *error) {
    (void)error;
    const tt_evidence *e = ((const search *)context)->evidence;
    finding *f = (finding *)((const search *)context)->findings.items + number;
    for (const tt_curve *curve = e->curves; curve < e->curves + e->curve_count; curve++) {
        if (curve->share == 0)
            continue;
        tt_window w;
        tt_open_window(e, curve, f->window, f->blocks, &w);
        tt_remove_spikes(&w);
        tt_step step;
        const double log_p =
            test_window(e, curve, &w, rules_for(e, curve, &w, f->window), f->looks, &step);
        if (log_p >= f->changes[0].log_p)
            continue;
        f->count = step.ramp_count;
        f->separated = step.separated;
        for (size_t k = 0; k < step.ramp_count; k++)
            f->changes[k] = (tt_change){.ramp = tt_ramp_in_frames(&w, step.ramps[k]),
                                        .curve = curve,
                                        .log_p = log_p,
                                        .rose = tt_rise_across(&w, step.ramps[k]) > 0};
    }
    return tt_is_cancelled(e->settings) ? TOPOTIP_CANCELLED : TOPOTIP_OK;
}

static topotip_status add_window(search *s, tt_span window, size_t blocks, double looks) {
    finding *added = TT_APPEND(&s->findings, finding);
    if (added)
        *added = (finding){.window = window, .blocks = blocks, .looks = looks};
    return added ? TOPOTIP_OK : TOPOTIP_NO_MEMORY;
}

static topotip_status add_windows(search *s, tt_span segment) {
    const size_t frames = tt_length(segment);
    const double all = (double)s->evidence->frames;
    TT_TRY(add_window(s, segment, TT_BLOCKS, all / (double)frames / WHOLE_SHARE));
    const double lengths = fmax(ceil(log2(all / SHORTEST_WINDOW)), 1);
    /* A window that is nearly the whole segment would show nothing new. */
    for (size_t length = SHORTEST_WINDOW; 4 * length <= 3 * frames; length *= 2) {
        const size_t shifts = ((frames - length) * OVERLAP + length - 1) / length;
        const double looks = lengths * all / (double)length * OVERLAP_LOOKS / (1 - WHOLE_SHARE);
        for (size_t i = 0; i <= shifts; i++) {
            /* The first search has seen the inside of a later segment, in windows much like these.
             */
            if (frames < s->evidence->frames && i > 0 && i < shifts)
                continue;
            const size_t start = segment.start + i * (frames - length) / shifts;
            TT_TRY(add_window(s, (tt_span){start, start + length}, WINDOW_BLOCKS, looks));
        }
    }
    return TOPOTIP_OK;
}

static topotip_status add_segment_if_new(search *s, tt_span segment) {
    for (size_t i = 0; i < s->searched.count; i++) {
        const tt_span old = ((const tt_span *)s->searched.items)[i];
        if (old.start == segment.start && old.end == segment.end)
            return TOPOTIP_OK;
    }
    tt_span *added = TT_APPEND(&s->searched, tt_span);
    if (!added)
        return TOPOTIP_NO_MEMORY;
    *added = segment;
    return tt_length(segment) > 0 ? add_windows(s, segment) : TOPOTIP_OK;
}

static int clearest_first(const void *left, const void *right) {
    const finding *a = left, *b = right;
    if (a->changes[0].log_p != b->changes[0].log_p)
        return TT_COMPARE(a->changes[0].log_p, b->changes[0].log_p);
    return a->window.start != b->window.start ? TT_COMPARE(a->window.start, b->window.start)
                                              : TT_COMPARE(a->window.end, b->window.end);
}

static bool holds_a_change(tt_span window, const tt_list *changes) {
    for (size_t i = 0; i < changes->count; i++)
        if (tt_ramps_meet((tt_ramp){window.start, window.end - 1}, tt_change_at(changes, i)->ramp,
                          0))
            return true;
    return false;
}

static topotip_status accept(const tt_evidence *e, finding f, tt_list *changes) {
    for (size_t k = 0; k < f.count; k++) {
        const tt_span room = {k > 0 ? f.changes[0].ramp.first_new : f.window.start,
                              k + 1 < f.count ? f.changes[1].ramp.last_old + 1 : f.window.end};
        (f.separated ? tt_date_passage : tt_date_step)(e, room, &f.changes[k]);
        f.changes[k].gradual = tt_is_gradual(e, f.changes[k].ramp);
        TT_TRY(tt_add_change(changes, f.changes[k]));
    }
    return TOPOTIP_OK;
}

/* Searches the segments that are new, and adds the clearest steps whose windows hold no other. */
static topotip_status search_again(search *s, tt_list *changes) {
    const tt_evidence *e = s->evidence;
    s->findings.count = 0;
    for (size_t number = 0; number <= changes->count; number++)
        TT_TRY(add_segment_if_new(s, tt_segment(e, changes, number)));
    const size_t count = s->findings.count;
    if (count == 0)
        return TOPOTIP_OK;
    tt_crew crew = {.threads = tt_min(tt_threads_of(e->settings), count)};
    TT_TRY(tt_run_tasks(&crew, (tt_tasks){search_window, NULL, s, 0, count, false}, NULL));
    finding *findings = s->findings.items;
    qsort(findings, count, sizeof *findings, clearest_first);
    for (size_t i = 0; i < count && findings[i].count > 0; i++)
        if (!holds_a_change(findings[i].window, changes))
            TT_TRY(accept(e, findings[i], changes));
    tt_sort_by_time(changes);
    return TOPOTIP_OK;
}

topotip_status tt_find_steps(const tt_evidence *e, tt_list *changes) {
    search s = {.evidence = e};
    topotip_status status;
    do
        status = search_again(&s, changes);
    while (status == TOPOTIP_OK && s.findings.count > 0);
    free(s.searched.items);
    free(s.findings.items);
    return status;
}
