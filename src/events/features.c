/* The nth feature of a dimension is there while the nth score is above 0. Its frames are cut into
 * stretches with it and without, and the weakest stretch is absorbed until every switch between two
 * is believed. A switch is believed if:
 *   - the score moves further than sampling could move it, however slowly; or
 *   - its mean moves, and either another curve steps there, or the move is no sway. */
#include "events/features.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/linalg.h"
#include "base/numbers.h"
#include "base/statistics.h"
#include "events/drift.h"
#include "events/sampling.h"
#include "events/steps.h"
#include "events/tails.h"

/* A frame's vote for a state is its score, up to this. A switch costs just over one whole vote, so
 * a state must last two frames at an end and three between; in a handful of frames, one will do. */
static const double MOST_VOTE = 2, SWITCH_COST = 2.1, SWITCH_COST_IN_A_HANDFUL = 0;
enum { HANDFUL = 5 };

/* A single frame of noise scores above 0 now and then. So among a handful, a feature is gone where
 * it has only this share of its best score. */
static const double FAINT_SHARE = 0.15;

/* Higher scores are all the same, in a mean. */
static const double MOST_SCORE = 6;

/* A switch is dated by the score's passage from plainly absent to plainly there. Held to that
 * range, it has about this variance. */
static const double LEAST_DATED = -1.5, MOST_DATED = 2.5, DATED_VARIANCE = 0.5;

/* A hole's score is a logarithm, so its noise does not grow without bound as points grow dependent.
 * A cluster's has already been lowered for that. */
static const double MOST_HOLE_VARIANCE = 3, MOST_CLUSTER_VARIANCE = 2;

/* Where another curve has shown the change, the score need only confirm it: by this many
 * deviations, or by more where single frames are compared. That must be within SAME_TIME frames. */
static const double CONFIRMING = 1.5, CONFIRMING_IN_A_HANDFUL = 3;
enum { SAME_TIME = 2 };

/* Fewer points show fewer features. If they fall by more than this, as a log ratio, then a measure
 * that ignores their number must have moved by so many standard errors. */
static const double THINNING = 0.25, SHAPE_Z = 4;

/* One sample of a sparse ring can have a gap by chance, which only the loop's score shows. So where
 * a state rests on a single frame, the shape must have moved by this many. */
static const double SINGLE_FRAME_Z = 1.5;

/* An alarm compares the last few frames with some that are a little older. */
enum { RECENT_FRAMES = 2, SKIPPED_FRAMES = 4, FEWEST_PAST = 4 };

typedef struct feature {
    const tt_evidence *evidence;
    const tt_list *changes; /* the steps and drifts */
    topotip_indicator count;
    size_t rank;
    tt_curve score, passage;
    double threshold; /* the score above which it is there */
    double *spare;    /* a value per frame */
} feature;

static double score_at(const tt_evidence *e, topotip_indicator count, size_t rank, size_t frame) {
    return e->rows[frame]->profile.scores[count - TOPOTIP_CLUSTERS][rank];
}

/* A trajectory's points make and break features together. */
static double score_variance(const tt_evidence *e, topotip_indicator count, size_t frame) {
    return fmin(e->rows[frame]->profile.dependence,
                count == TOPOTIP_CLUSTERS ? MOST_CLUSTER_VARIANCE : MOST_HOLE_VARIANCE);
}

static double median_score(const tt_evidence *e, topotip_indicator count, size_t rank, tt_span span,
                           double *spare) {
    for (size_t t = span.start; t < span.end; t++)
        spare[t - span.start] = score_at(e, count, rank, t);
    return tt_median(spare, tt_length(span));
}

/* Whether a measure of shape that ignores the number of points moved by so many standard errors. */
static bool shape_moved(const tt_evidence *e, tt_span before, tt_span after, double z) {
    for (topotip_indicator k = TOPOTIP_COMPACTNESS; k <= TOPOTIP_SPACING_256; k++)
        if (tt_compare_frames(e, &e->curves[k], before, after).z >= z)
            return true;
    return false;
}

static bool may_be_thinning(const tt_evidence *e, tt_span before, tt_span after, bool rose) {
    const bool more_points = e->log_points[(after.start + after.end) / 2] >
                             e->log_points[(before.start + before.end) / 2];
    return more_points == rose && tt_count_change(e, before, after) >= THINNING &&
           !shape_moved(e, before, after, SHAPE_Z);
}

static double looks_for_features(const tt_evidence *e) {
    double counts = 0;
    for (topotip_indicator k = TOPOTIP_CLUSTERS; k < TOPOTIP_SIZE; k++)
        counts += topotip_is_measured(k, e->settings);
    return counts / TT_FEATURES_SHARE;
}

/* By the feature's passage, in a window about the switch that widens until the ramp fits in it. */
static tt_change date_switch(const feature *f, tt_span before, tt_span after) {
    tt_window w;
    tt_drift drift;
    for (size_t reach = TT_BLOCKS / 2;; reach *= 2) {
        const tt_span span = {before.end - tt_min(reach, tt_length(before)),
                              after.start + tt_min(reach, tt_length(after))};
        tt_open_window(f->evidence, &f->passage, span, TT_BLOCKS, &w);
        drift = tt_fit_drift(f->evidence, &f->passage, &w);
        if (2 * tt_width(drift.ramp) < w.count ||
            (span.start == before.start && span.end == after.end))
            break;
    }
    return tt_date_drift(&w, drift);
}

/* The step or drift during which the switch happens, steps first; or NULL. */
static tt_change *change_at(const tt_list *changes, tt_ramp ramp, size_t slack) {
    tt_change *found = NULL;
    for (size_t i = 0; i < changes->count; i++) {
        tt_change *change = tt_change_at(changes, i);
        if (tt_ramps_meet(change->ramp, ramp, slack) &&
            (!found || tt_width(change->ramp) < tt_width(found->ramp)))
            found = change;
    }
    return found;
}

static size_t slack_of(const tt_evidence *e) {
    return e->frames > HANDFUL ? SAME_TIME : 0;
}

static double log_p_of_sway(const feature *f, tt_span span, double looks) {
    tt_window w;
    tt_open_window(f->evidence, &f->score, span, TT_BLOCKS, &w);
    const tt_drift drift = tt_fit_drift(f->evidence, &f->score, &w);
    const double odds = tt_drift_odds(&w, drift.ramp, tt_longest_memory(&w, f->evidence->frames));
    const double as_drift = tt_allow_for(f->evidence, tt_log_tail(TT_DRIFT, odds), looks);
    const double as_step = tt_step_log_p(f->evidence, &f->score, &w);
    return fmin(as_drift, as_step) + 2 * log((double)f->evidence->frames / (double)tt_length(span));
}

static double log_p_of_switch(const feature *f, tt_span before, tt_span after) {
    const tt_evidence *e = f->evidence;
    const double rise = median_score(e, f->count, f->rank, after, f->spare) -
                        median_score(e, f->count, f->rank, before, f->spare);
    if (may_be_thinning(e, before, after, rise > 0))
        return 0;
    if (tt_min(tt_length(before), tt_length(after)) == 1 &&
        !shape_moved(e, before, after, SINGLE_FRAME_Z))
        return 0;
    const double looks = looks_for_features(e), places = (double)e->frames - 1;
    const tt_contrast means = tt_compare_frames(e, &f->score, before, after);
    const double deviation = fmax(fabs(means.change) / means.effect, 1);
    double log_p = tt_allow_for(e, tt_log_normal_tail(rise / deviation / sqrt(2)), looks * places);
    const double of_means = tt_allow_for(e, tt_log_normal_tail(means.z), looks * places);
    const tt_change *other =
        change_at(f->changes, (tt_ramp){before.end - 1, after.start}, slack_of(e));
    if (other && (!other->gradual || tt_is_short(e)) &&
        means.effect >= (e->frames > HANDFUL ? CONFIRMING : CONFIRMING_IN_A_HANDFUL))
        log_p = fmin(log_p, other->log_p);
    if (tt_is_significant(of_means) && of_means < log_p) {
        const double of_sway = tt_is_short(e) ? of_means : other ? other->log_p : 0;
        const double own = log_p_of_sway(f, (tt_span){before.start, after.end}, looks);
        log_p = fmin(log_p, fmax(of_means, fmin(of_sway, own)));
    }
    return log_p;
}

/* Frames in one state, and the log p-value of the switch that begins them. */
typedef struct stretch {
    tt_span span;
    double votes, log_p;
} stretch;

static double vote_at(const feature *f, size_t frame) {
    return tt_clamp(f->score.values[frame] - f->threshold, -MOST_VOTE, MOST_VOTE);
}

/* Viterbi's algorithm for two states, which needs only the lead of the one over the other. Writes
 * the stretches, and returns their number. */
static size_t cut_into_stretches(const feature *f, stretch *stretches) {
    const size_t frames = f->evidence->frames;
    const double cost = frames > HANDFUL ? SWITCH_COST : SWITCH_COST_IN_A_HANDFUL;
    double *leads = f->spare;
    for (size_t t = 0; t < frames; t++)
        leads[t] = vote_at(f, t) + (t > 0 ? tt_clamp(leads[t - 1], -cost, cost) : 0);
    for (size_t t = frames - 1; t-- > 0;)
        if (fabs(leads[t]) <= cost) /* it does not pay to switch, so the later state holds */
            leads[t] = leads[t + 1];
    size_t count = 0;
    for (size_t t = 0; t < frames; t++) {
        if (t == 0 || (leads[t] > 0) != (leads[t - 1] > 0))
            stretches[count++] = (stretch){.span = {t, t}};
        stretches[count - 1].span.end++;
        stretches[count - 1].votes += vote_at(f, t);
    }
    return count;
}

static void test_switch(const feature *f, stretch *stretches, size_t count, size_t number) {
    if (number > 0 && number < count)
        stretches[number].log_p =
            log_p_of_switch(f, stretches[number - 1].span, stretches[number].span);
}

/* Joins a stretch with its neighbours, and returns how many are left. */
static size_t absorb(const feature *f, stretch *stretches, size_t count, size_t number) {
    const size_t first = number > 0 ? number - 1 : 0, last = tt_min(number + 1, count - 1);
    for (size_t i = first + 1; i <= last; i++)
        stretches[first].votes += stretches[i].votes;
    stretches[first].span.end = stretches[last].span.end;
    for (size_t i = last + 1; i < count; i++)
        stretches[i - (last - first)] = stretches[i];
    count -= last - first;
    test_switch(f, stretches, count, first);
    test_switch(f, stretches, count, first + 1);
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

static topotip_status find_switches(const feature *f, stretch *stretches, tt_list *switches) {
    size_t count = cut_into_stretches(f, stretches);
    for (size_t i = 1; i < count; i++)
        test_switch(f, stretches, count, i);
    for (size_t weakest; (weakest = weakest_stretch(stretches, count)) < count;)
        count = absorb(f, stretches, count, weakest);
    for (size_t i = 1; i < count; i++) {
        tt_change change = date_switch(f, stretches[i - 1].span, stretches[i].span);
        const size_t fewer = f->rank + (f->count == TOPOTIP_CLUSTERS);
        change.curve = &f->evidence->curves[f->count];
        change.log_p = stretches[i].log_p;
        change.gradual = tt_is_gradual(f->evidence, change.ramp);
        change.topological = true;
        change.features[0] = change.rose ? fewer : fewer + 1;
        change.features[1] = change.rose ? fewer + 1 : fewer;
        TT_TRY(tt_add_change(switches, change));
    }
    return TOPOTIP_OK;
}

/* Returns whether the feature is there in any frame. */
static bool read_scores(feature *f) {
    double highest = TOPOTIP_LEAST_SCORE;
    for (size_t t = 0; t < f->evidence->frames; t++) {
        const double score = score_at(f->evidence, f->count, f->rank, t);
        f->score.values[t] = fmin(score, MOST_SCORE);
        f->score.variances[t] = score_variance(f->evidence, f->count, t);
        f->passage.values[t] = tt_clamp(score, LEAST_DATED, MOST_DATED);
        f->passage.variances[t] = DATED_VARIANCE;
        highest = fmax(highest, f->score.values[t]);
    }
    f->threshold = f->evidence->frames > HANDFUL ? 0 : highest * FAINT_SHARE;
    return highest > 0;
}

static topotip_status list_switches(const tt_evidence *e, const tt_list *changes, tt_arena *arena,
                                    tt_list *switches) {
    const tt_matrix room = tt_new_matrix(arena, 5, e->frames);
    stretch *stretches = TT_NEW(arena, stretch, e->frames);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    feature f = {e, changes,
                 .score = {.values = tt_row(room, 0),
                           .variances = tt_row(room, 1),
                           .share = 1 / looks_for_features(e)},
                 .passage = {.values = tt_row(room, 2), .variances = tt_row(room, 3)},
                 .spare = tt_row(room, 4)};
    /* The higher dimensions come first, since they name a change that several dimensions show. */
    for (size_t dimension = TOPOTIP_DIMENSIONS; dimension-- > 0;) {
        f.count = (topotip_indicator)(TOPOTIP_CLUSTERS + dimension);
        for (f.rank = 0; f.rank < TOPOTIP_SCORES && read_scores(&f); f.rank++)
            TT_TRY(find_switches(&f, stretches, switches));
    }
    return TOPOTIP_OK;
}

/* Makes one event of a switch and the change that it coincides with. Returns false if they are to
 * stay apart, as a switch and a drift around it are. */
static bool combine(const tt_evidence *e, tt_change *change, const tt_change *added) {
    if (!change->topological) {
        if (tt_width(change->ramp) > 2 * tt_width(added->ramp) + SAME_TIME && change->gradual &&
            !tt_is_short(e))
            return false;
        const tt_change shape = *change;
        *change = *added;
        if (tt_width(shape.bounds) < tt_width(added->bounds) &&
            tt_width(added->ramp) <= 2 * tt_width(shape.ramp) + SAME_TIME) {
            change->ramp = shape.ramp;
            change->bounds = shape.bounds;
            change->gradual = shape.gradual;
        }
        change->log_p = fmin(shape.log_p, added->log_p);
        return true;
    }
    if (change->curve == added->curve && change->rose != added->rose)
        return false;
    if (change->curve == added->curve)
        change->features[change->rose] = added->features[change->rose];
    change->log_p = fmin(change->log_p, added->log_p);
    return true;
}

topotip_status tt_find_features(const tt_evidence *e, tt_list *changes) {
    tt_arena arena = {0};
    tt_list switches = {0};
    topotip_status status = list_switches(e, changes, &arena, &switches);
    for (size_t i = 0; i < switches.count && status == TOPOTIP_OK; i++) {
        const tt_change *added = tt_change_at(&switches, i);
        tt_change *other = change_at(changes, added->ramp, slack_of(e));
        if (!other || !combine(e, other, added))
            status = tt_add_change(changes, *added);
    }
    free(switches.items);
    tt_release(arena);
    return status;
}

double tt_recent_feature_log_p(const tt_evidence *e, tt_span span) {
    if (tt_length(span) < RECENT_FRAMES + FEWEST_PAST)
        return 0;
    const tt_span recent = {span.end - RECENT_FRAMES, span.end};
    const size_t skipped = tt_min(SKIPPED_FRAMES, recent.start - span.start - FEWEST_PAST);
    const tt_span past = {tt_max(span.start + 2 * SKIPPED_FRAMES, recent.start - skipped) -
                              2 * SKIPPED_FRAMES,
                          recent.start - skipped};
    double spare[2 * SKIPPED_FRAMES], log_p = 0;
    for (topotip_indicator k = TOPOTIP_CLUSTERS; k < TOPOTIP_SIZE; k++)
        for (size_t rank = 0; rank < TOPOTIP_SCORES; rank++) {
            const double was = median_score(e, k, rank, past, spare);
            const double one = score_at(e, k, rank, recent.start);
            const double other = score_at(e, k, rank, recent.start + 1);
            const double now = was > 0 ? fmax(one, other) : fmin(one, other);
            if (was <= 0 && now <= 0)
                break;
            if ((was > 0) != (now > 0) && !may_be_thinning(e, past, recent, now > 0))
                log_p =
                    fmin(log_p, tt_log_normal_tail((now - was) /
                                                   sqrt(2 * score_variance(e, k, recent.start))));
        }
    return log_p;
}
