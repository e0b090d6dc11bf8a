/* Whether a switch is believed: the coming or going of one cluster, loop or cavity. */
#ifndef TT_SWITCH_TEST_H
#define TT_SWITCH_TEST_H

#include "events/change.h"

/* In up to TT_FEW_FRAMES frames, a state may rest on one frame. In more, changes that are up to
 * TT_SAME_TIME frames apart count as simultaneous. */
enum { TT_FEW_FRAMES = 5, TT_SAME_TIME = 2 };

typedef struct tt_feature {
    const tt_evidence *evidence;
    const tt_list *changes; /* the steps and drifts */
    topotip_indicator count;
    size_t rank;
    tt_curve score, transition;
    double threshold;  /* the score above which it is there */
    double *workspace; /* a value per frame */
} tt_feature;

double tt_score_at(const tt_evidence *evidence, topotip_indicator count, size_t rank, size_t frame);
double tt_score_variance(const tt_evidence *evidence, topotip_indicator count, size_t frame);

/* The number of tests that a feature's p-value must allow for. */
double tt_feature_trials(const tt_evidence *evidence);

/* The step or drift during which a switch happens, steps first; or NULL. */
tt_change *tt_change_meeting(const tt_evidence *evidence, const tt_list *changes, tt_ramp ramp);

/* For the switch between two neighbouring stretches of frames. */
double tt_switch_log_p(const tt_feature *feature, tt_span before, tt_span after);

/* The log p-value, before any allowance, for a feature that has come or gone in the last frames of
 * the span. */
double tt_recent_feature_log_p(const tt_evidence *evidence, tt_span span);

#endif
