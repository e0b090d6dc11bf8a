/* A change that a search has found, before it is described as an event. */
#ifndef TT_CHANGE_H
#define TT_CHANGE_H

#include "events/ramp.h"

/* Each search's share of the significance level. A short series can hardly show a step against its
 * own noise, so there the test against sampling gets the steps' share too. */
#define TT_STEPS_SHARE 0.6
#define TT_DRIFTS_SHARE 0.25
#define TT_FEATURES_SHARE 0.15

typedef struct tt_change {
    tt_ramp ramp;   /* of frames, that fits best */
    tt_ramp bounds; /* of all that fit nearly as well */
    const tt_curve *curve;
    double log_p; /* corrected for multiple testing */
    bool rose, gradual;
    bool topological;
    size_t features_before, features_after;  /* if so, their counts */
    const topotip_waveform_change *waveform; /* that dates it in a signal's own time, or NULL */
    bool is_of_waveform;                     /* whether that alone found it */
} tt_change;

static inline tt_change *tt_change_at(const tt_list *changes, size_t number) {
    return (tt_change *)changes->items + number;
}

topotip_status tt_add_change(tt_list *changes, tt_change change);
void tt_remove_change(tt_list *changes, size_t number);
void tt_sort_by_time(tt_list *changes);

/* Bonferroni's correction of a log p-value, for the best of `trials` tests in each of
 * the series that are searched together. */
double tt_bonferroni(const tt_evidence *evidence, double log_p, double trials);
bool tt_is_significant(double log_p);

/* Whether a change over so many frames is a drift rather than a step. */
bool tt_is_gradual(const tt_evidence *evidence, tt_ramp ramp);

/* Whether the ramps overlap, or come within `slack` frames of doing so. */
bool tt_ramps_meet(tt_ramp a, tt_ramp b, size_t slack);

/* The frames between the changes of a list in order of time, from 0 to changes->count. */
tt_span tt_segment(const tt_evidence *evidence, const tt_list *changes, size_t number);

#endif
