/* The likeliest step in one window, and the odds for it. */
#ifndef TT_STEP_FIT_H
#define TT_STEP_FIT_H

#include "events/ramp.h"

/* Limits on the ramps that are tried, in blocks. */
typedef struct tt_step_rules {
    size_t fewest_before, fewest_after, most_after, widest;
    double least_t; /* of the step beside a straight line */
    bool episodes;  /* whether to try a step and its return */
} tt_step_rules;

typedef struct tt_step {
    size_t ramp_count; /* 0 for none, or 2 for an episode */
    tt_ramp ramps[2];
    double strength;
    bool separated; /* whether that is a separation */
} tt_step;

/* The best by each of two tests, whose strengths are log odds and a log separation. */
typedef struct tt_steps {
    tt_step by_odds, by_separation;
} tt_steps;

/* Those for a window that is a whole series. */
tt_step_rules tt_usual_step_rules(const tt_window *window);

/* Those for a step in the last few frames. */
tt_step_rules tt_recent_step_rules(void);

tt_steps tt_best_steps(const tt_window *window, tt_step_rules rules);

/* The log odds for one ramp, less the penalty for having chosen its place and width. */
double tt_ramp_odds(const tt_window *window, tt_ramp ramp);

/* The change across the ramp, between the few blocks on either side. */
double tt_rise_across(const tt_window *window, tt_ramp ramp);

#endif
