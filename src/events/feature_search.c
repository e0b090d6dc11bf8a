/* The nth feature of a dimension is there while the nth score is above 0. Its frames are cut into
 * stretches with it and without, and the weakest stretch is absorbed until every switch between two
 * is believed. */
#include "events/feature_search.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"

#include "base/numbers.h"
#include "base/work.h"
#include "events/drift_fit.h"
#include "events/switch_test.h"

/* The stretches maximise the sum of the frames' votes, less a cost per switch. A vote is the score,
 * clamped to MAX_VOTE. A switch costs just over one full vote, so a state must last two frames at
 * an end and three in the middle. In up to TT_FEW_FRAMES frames it is free, so one frame
 * is enough. */
static const double MAX_VOTE = 2, SWITCH_COST = 2.1, SWITCH_COST_IN_FEW_FRAMES = 0;

/* A single frame of noise scores above 0 now and then. So in a few frames, a feature is gone where
 * it has only this share of its best score. */
static const double FAINT_SHARE = 0.15;

/* Scores are capped at this before they are averaged. */
static const double MAX_SCORE = 6;

/* A switch is dated by the score's transition from plainly absent to plainly there. Held to that
 * range, it has about this variance. */
static const double MIN_DATED = -1.5, MAX_DATED = 2.5, DATED_VARIANCE = 0.5;

/* By the feature's transition, in a window about the switch that widens until the ramp fits
 * in it. */
static tt_change date_switch(const tt_feature *feature, tt_span before, tt_span after) {
    tt_window w;
    tt_drift drift;
    for (size_t reach = TT_BLOCKS / 2;; reach *= 2) {
        const tt_span span = {before.end - tt_min(reach, tt_length(before)),
                              after.start + tt_min(reach, tt_length(after))};
        tt_fill_window(feature->evidence, &feature->transition, span, TT_BLOCKS, &w);
        drift = tt_fit_drift(feature->evidence, &feature->transition, &w);
        if (2 * tt_width(drift.ramp) < w.count ||
            (span.start == before.start && span.end == after.end))
            break;
    }
    return tt_date_drift(&w, drift);
}

/* Frames in one state, and the log p-value of the switch that begins them. */
typedef struct stretch {
    tt_span span;
    double votes, log_p;
} stretch;

static double vote_at(const tt_feature *feature, size_t frame) {
    return tt_clamp(feature->score.values[frame] - feature->threshold, -MAX_VOTE, MAX_VOTE);
}

/* Viterbi's algorithm for two states, which needs only the lead of the one over the other. Writes
 * the stretches, and returns their number. */
static size_t cut_into_stretches(const tt_feature *feature, stretch *stretches) {
    const size_t frames = feature->evidence->frames;
    const double cost = frames > TT_FEW_FRAMES ? SWITCH_COST : SWITCH_COST_IN_FEW_FRAMES;
    double *leads = feature->workspace;
    for (size_t t = 0; t < frames; t++)
        leads[t] = vote_at(feature, t) + (t > 0 ? tt_clamp(leads[t - 1], -cost, cost) : 0);
    for (size_t t = frames - 1; t-- > 0;)
        if (fabs(leads[t]) <= cost) /* it does not pay to switch, so the later state holds */
            leads[t] = leads[t + 1];
    size_t count = 0;
    for (size_t t = 0; t < frames; t++) {
        if (t == 0 || (leads[t] > 0) != (leads[t - 1] > 0))
            stretches[count++] = (stretch){.span = {t, t}};
        stretches[count - 1].span.end++;
        stretches[count - 1].votes += vote_at(feature, t);
    }
    return count;
}

static void test_switch(const tt_feature *feature, stretch *stretches, size_t count,
                        size_t number) {
    if (number > 0 && number < count)
        stretches[number].log_p =
            tt_switch_log_p(feature, stretches[number - 1].span, stretches[number].span);
}

/* Joins a stretch with its neighbours, and returns how many are left. */
static size_t absorb(const tt_feature *feature, stretch *stretches, size_t count, size_t number) {
    const size_t first = number > 0 ? number - 1 : 0, last = tt_min(number + 1, count - 1);
    for (size_t i = first + 1; i <= last; i++)
        stretches[first].votes += stretches[i].votes;
    stretches[first].span.end = stretches[last].span.end;
    for (size_t i = last + 1; i < count; i++)
        stretches[i - (last - first)] = stretches[i];
    count -= last - first;
    test_switch(feature, stretches, count, first);
    test_switch(feature, stretches, count, first + 1);
    return count;
}

/* Of the stretches beside a switch that is not believed, that with fewest votes; or `count`. */
static size_t weakest_stretch(const stretch *stretches, size_t count) {
    size_t weakest = count;
    for (size_t i = 0; i < count; i++) {
        const bool in_doubt = (i > 0 && !tt_is_significant(stretches[i].log_p)) ||
                              (i + 1 < count && !tt_is_significant(stretches[i + 1].log_p));
        if (in_doubt &&
            (weakest == count || fabs(stretches[i].votes) < fabs(stretches[weakest].votes)))
            weakest = i;
    }
    return weakest;
}

static topotip_status find_switches(const tt_feature *feature, stretch *stretches,
                                    tt_list *switches) {
    size_t count = cut_into_stretches(feature, stretches);
    const volatile int *cancel = feature->evidence->settings->cancel;
    for (size_t i = 1; i < count; i++) {
        TT_TRY(tt_check_cancel(cancel));
        test_switch(feature, stretches, count, i);
    }
    size_t weakest = weakest_stretch(stretches, count);
    while (weakest < count) {
        TT_TRY(tt_check_cancel(cancel));
        count = absorb(feature, stretches, count, weakest);
        weakest = weakest_stretch(stretches, count);
    }
    for (size_t i = 1; i < count; i++) {
        tt_change change = date_switch(feature, stretches[i - 1].span, stretches[i].span);
        /* The first cluster has no score, since every cloud has one. */
        const size_t fewer = feature->count == TOPOTIP_CLUSTERS ? feature->rank + 1 : feature->rank;
        change.curve = &feature->evidence->curves[feature->count];
        change.log_p = stretches[i].log_p;
        change.gradual = tt_is_gradual(feature->evidence, change.ramp);
        change.topological = true;
        change.features_before = change.rose ? fewer : fewer + 1;
        change.features_after = change.rose ? fewer + 1 : fewer;
        TT_TRY(tt_add_change(switches, change));
    }
    return TOPOTIP_OK;
}

/* Returns whether the feature is there in any frame. */
static bool read_scores(tt_feature *feature) {
    double highest = TOPOTIP_LEAST_SCORE;
    for (size_t t = 0; t < feature->evidence->frames; t++) {
        const double score = tt_score_at(feature->evidence, feature->count, feature->rank, t);
        feature->score.values[t] = fmin(score, MAX_SCORE);
        feature->score.variances[t] = tt_score_variance(feature->evidence, feature->count, t);
        feature->transition.values[t] = tt_clamp(score, MIN_DATED, MAX_DATED);
        feature->transition.variances[t] = DATED_VARIANCE;
        highest = fmax(highest, feature->score.values[t]);
    }
    feature->threshold = feature->evidence->frames > TT_FEW_FRAMES ? 0 : highest * FAINT_SHARE;
    return highest > 0;
}

static topotip_status list_switches(const tt_evidence *evidence, const tt_list *changes,
                                    tt_arena *arena, tt_list *switches) {
    tt_feature feature = {.evidence = evidence, .changes = changes};
    feature.score.values = TT_NEW(arena, double, evidence->frames);
    feature.score.variances = TT_NEW(arena, double, evidence->frames);
    feature.score.share = 1 / tt_feature_trials(evidence);
    feature.transition.values = TT_NEW(arena, double, evidence->frames);
    feature.transition.variances = TT_NEW(arena, double, evidence->frames);
    feature.workspace = TT_NEW(arena, double, evidence->frames);
    stretch *stretches = TT_NEW(arena, stretch, evidence->frames);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    /* The higher dimensions come first, since they name a change that several dimensions show. */
    for (size_t dimension = TOPOTIP_DIMENSIONS; dimension-- > 0;) {
        feature.count = (topotip_indicator)(TOPOTIP_CLUSTERS + dimension);
        for (feature.rank = 0; feature.rank < TOPOTIP_SCORES; feature.rank++) {
            const bool ever_present = read_scores(&feature);
            if (!ever_present) /* nor is any of a lower rank */
                break;
            TT_TRY(find_switches(&feature, stretches, switches));
        }
    }
    return TOPOTIP_OK;
}

/* Makes one event of a switch and the change that it coincides with. Returns false if they are to
 * stay apart, as a switch and a drift around it are. */
static bool combine(const tt_evidence *evidence, tt_change *change, const tt_change *added) {
    if (!change->topological) {
        if (tt_width(change->ramp) > 2 * tt_width(added->ramp) + TT_SAME_TIME && change->gradual &&
            !tt_is_short(evidence))
            return false;
        const tt_change shape = *change;
        *change = *added;
        if (!shape.is_of_waveform && tt_width(shape.bounds) < tt_width(added->bounds) &&
            tt_width(added->ramp) <= 2 * tt_width(shape.ramp) + TT_SAME_TIME) {
            change->ramp = shape.ramp;
            change->bounds = shape.bounds;
            change->gradual = shape.gradual;
        }
        change->waveform = shape.waveform;
        change->log_p = fmin(shape.log_p, added->log_p);
        return true;
    }
    if (change->curve == added->curve && change->rose != added->rose)
        return false;
    /* Switches come in order of rank, so the added one has the higher count. */
    if (change->curve == added->curve && change->rose)
        change->features_after = added->features_after;
    else if (change->curve == added->curve)
        change->features_before = added->features_before;
    change->log_p = fmin(change->log_p, added->log_p);
    return true;
}

topotip_status tt_find_features(const tt_evidence *evidence, tt_list *changes) {
    tt_arena arena = {0};
    tt_list switches = {0};
    topotip_status status = list_switches(evidence, changes, &arena, &switches);
    for (size_t i = 0; i < switches.count && status == TOPOTIP_OK; i++) {
        const tt_change *added = tt_change_at(&switches, i);
        tt_change *other = tt_change_meeting(evidence, changes, added->ramp);
        const bool combined = other && combine(evidence, other, added);
        if (!combined)
            status = tt_add_change(changes, *added);
    }
    free(switches.items);
    tt_release(arena);
    return status;
}
