/* A switch is believed if:
 *   - the score moves further than sampling could move it, however slowly; or
 *   - its mean moves, and either another curve steps there, or the move is no sway. */
#include "events/switch_test.h"

#include <math.h>

#include "base/numbers.h"
#include "base/statistics.h"
#include "events/drift_fit.h"
#include "events/sampling.h"
#include "events/step_search.h"
#include "events/tails.h"

/* A hole's score is a logarithm, so its noise does not grow without bound as points grow dependent.
 * A cluster's has already been lowered for that. */
static const double MAX_HOLE_VARIANCE = 3, MAX_CLUSTER_VARIANCE = 2;

/* Where another curve has shown the change, the score need only confirm it: by this many
 * deviations, or by more where single frames are compared. */
static const double CONFIRMING = 1.5, CONFIRMING_IN_FEW_FRAMES = 3;

/* Fewer points show fewer features. If they fall by more than this, as a log ratio, then a measure
 * that ignores their number must have moved by so many standard errors. */
static const double THINNING = 0.25, SHAPE_Z = 4;

/* One sample of a sparse ring can have a gap by chance, which only the loop's score shows. So where
 * a state rests on a single frame, the shape must have moved by this many. */
static const double SINGLE_FRAME_Z = 1.5;

/* An alarm compares the last few frames with some that are a little older. */
enum { RECENT_FRAMES = 2, SKIPPED_FRAMES = 4, MIN_PAST = 4 };

double tt_score_at(const tt_evidence *evidence, topotip_indicator count, size_t rank,
                   size_t frame) {
    const topotip_profile *profile = &evidence->rows[frame]->profile;
    /* A cycle of a whole number of samples leaves beads along its loop, which are no groups. */
    const bool is_a_cycle = evidence->series->windowing.channels > 0 && profile->scores[1][0] > 0;
    if (count == TOPOTIP_CLUSTERS && is_a_cycle)
        return TOPOTIP_LEAST_SCORE;
    return profile->scores[count - TOPOTIP_CLUSTERS][rank];
}

/* A trajectory's points make and break features together. */
double tt_score_variance(const tt_evidence *evidence, topotip_indicator count, size_t frame) {
    return fmin(evidence->rows[frame]->profile.dependence,
                count == TOPOTIP_CLUSTERS ? MAX_CLUSTER_VARIANCE : MAX_HOLE_VARIANCE);
}

static double median_score(const tt_evidence *evidence, topotip_indicator count, size_t rank,
                           tt_span span, double *workspace) {
    for (size_t t = span.start; t < span.end; t++)
        workspace[t - span.start] = tt_score_at(evidence, count, rank, t);
    return tt_median(workspace, tt_length(span));
}

/* Whether a measure of shape that ignores the number of points moved by so many standard errors. */
static bool shape_moved(const tt_evidence *evidence, tt_span before, tt_span after, double z) {
    for (topotip_indicator k = TOPOTIP_COMPACTNESS; k <= TOPOTIP_SPACING_256; k++)
        if (tt_compare_frames(evidence, &evidence->curves[k], before, after).z >= z)
            return true;
    return false;
}

static bool may_be_thinning(const tt_evidence *evidence, tt_span before, tt_span after, bool rose) {
    const bool more_points = evidence->log_points[(after.start + after.end) / 2] >
                             evidence->log_points[(before.start + before.end) / 2];
    return more_points == rose && tt_count_change(evidence, before, after) >= THINNING &&
           !shape_moved(evidence, before, after, SHAPE_Z);
}

double tt_feature_trials(const tt_evidence *evidence) {
    double counts = 0;
    for (topotip_indicator k = TOPOTIP_CLUSTERS; k < TOPOTIP_SIZE; k++)
        if (topotip_is_measured(k, evidence->settings))
            counts++;
    return counts / TT_FEATURES_SHARE;
}

tt_change *tt_change_meeting(const tt_evidence *evidence, const tt_list *changes, tt_ramp ramp) {
    const size_t slack = evidence->frames > TT_FEW_FRAMES ? TT_SAME_TIME : 0;
    tt_change *found = NULL;
    for (size_t i = 0; i < changes->count; i++) {
        tt_change *change = tt_change_at(changes, i);
        if (tt_ramps_meet(change->ramp, ramp, slack) &&
            (!found || tt_width(change->ramp) < tt_width(found->ramp)))
            found = change;
    }
    return found;
}

static double log_p_of_sway(const tt_feature *feature, tt_span span, double trials) {
    tt_window w;
    tt_fill_window(feature->evidence, &feature->score, span, TT_BLOCKS, &w);
    const tt_drift drift = tt_fit_drift(feature->evidence, &feature->score, &w);
    const double odds =
        tt_drift_odds(&w, drift.ramp, tt_longest_memory(&w, feature->evidence->frames));
    const double as_drift = tt_bonferroni(feature->evidence, tt_log_tail(TT_DRIFT, odds), trials);
    const double as_step = tt_step_log_p(feature->evidence, &feature->score, &w);
    return fmin(as_drift, as_step) +
           2 * log((double)feature->evidence->frames / (double)tt_length(span));
}

double tt_switch_log_p(const tt_feature *feature, tt_span before, tt_span after) {
    const tt_evidence *evidence = feature->evidence;
    const double rise =
        median_score(evidence, feature->count, feature->rank, after, feature->workspace) -
        median_score(evidence, feature->count, feature->rank, before, feature->workspace);
    if (may_be_thinning(evidence, before, after, rise > 0))
        return 0;
    if (tt_min(tt_length(before), tt_length(after)) == 1 &&
        !shape_moved(evidence, before, after, SINGLE_FRAME_Z))
        return 0;
    const double trials = tt_feature_trials(evidence), places = (double)evidence->frames - 1;
    const tt_contrast means = tt_compare_frames(evidence, &feature->score, before, after);
    const double deviation = fmax(fabs(means.change) / means.effect, 1);
    double log_p =
        tt_bonferroni(evidence, tt_log_normal_tail(rise / deviation / sqrt(2)), trials * places);
    const double of_means = tt_bonferroni(evidence, tt_log_normal_tail(means.z), trials * places);
    const tt_change *other =
        tt_change_meeting(evidence, feature->changes, (tt_ramp){before.end - 1, after.start});
    if (other && (!other->gradual || tt_is_short(evidence)) &&
        means.effect >= (evidence->frames > TT_FEW_FRAMES ? CONFIRMING : CONFIRMING_IN_FEW_FRAMES))
        log_p = fmin(log_p, other->log_p);
    if (tt_is_significant(of_means) && of_means < log_p) {
        double of_sway = other ? other->log_p : 0;
        if (tt_is_short(evidence))
            of_sway = of_means;
        const double own = log_p_of_sway(feature, (tt_span){before.start, after.end}, trials);
        log_p = fmin(log_p, fmax(of_means, fmin(of_sway, own)));
    }
    return log_p;
}

double tt_recent_feature_log_p(const tt_evidence *evidence, tt_span span) {
    if (tt_length(span) < RECENT_FRAMES + MIN_PAST)
        return 0;
    const tt_span recent = {span.end - RECENT_FRAMES, span.end};
    const size_t skipped = tt_min(SKIPPED_FRAMES, recent.start - span.start - MIN_PAST);
    const tt_span past = {tt_max(span.start + 2 * SKIPPED_FRAMES, recent.start - skipped) -
                              2 * SKIPPED_FRAMES,
                          recent.start - skipped};
    double workspace[2 * SKIPPED_FRAMES], log_p = 0;
    for (topotip_indicator k = TOPOTIP_CLUSTERS; k < TOPOTIP_SIZE; k++)
        for (size_t rank = 0; rank < TOPOTIP_SCORES; rank++) {
            const double was = median_score(evidence, k, rank, past, workspace);
            const double one = tt_score_at(evidence, k, rank, recent.start);
            const double other = tt_score_at(evidence, k, rank, recent.start + 1);
            const double now = was > 0 ? fmax(one, other) : fmin(one, other);
            if (was <= 0 && now <= 0)
                break;
            if ((was > 0) != (now > 0) && !may_be_thinning(evidence, past, recent, now > 0))
                log_p = fmin(log_p, tt_log_normal_tail(
                                        (now - was) /
                                        sqrt(2 * tt_score_variance(evidence, k, recent.start))));
        }
    return log_p;
}
