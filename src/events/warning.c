#include "events/warning.h"

#include <math.h>

#include "base/numbers.h"
#include "base/statistics.h"
#include "events/drift_fit.h"
#include "events/slowing.h"
#include "events/step_test.h"
#include "events/switch_test.h"
#include "events/tails.h"

/* A quicker rise is left to the test for steps, which knows about outliers. */
enum { MIN_FRAMES = 7, SHORTEST_DRIFT = 6 };

/* A few frames cannot show that their noise is normal, and bursts are commoner than its
 * tail says. */
static const double UNCLEAN_TRIALS = 5;

static double log_p_of_step(const tt_evidence *evidence, const tt_curve *curve,
                            const tt_window *window) {
    const tt_step step = tt_best_steps(window, tt_recent_step_rules()).by_odds;
    const double log_p = tt_log_tail(TT_RECENT_STEP, step.strength) + log(UNCLEAN_TRIALS);
    return log_p < 0 && tt_step_matters(evidence, curve, window, &step) ? log_p : 0;
}

/* Only the ramps that are still rising are tried, and only if they could get under `to_beat`. */
static double log_p_of_drift(const tt_evidence *evidence, const tt_curve *curve,
                             const tt_window *window, double to_beat) {
    tt_sums sums;
    tt_sum_window(window, &sums);
    const tt_drift drift = tt_test_ramp(evidence, curve, window, tt_fit_last_ramp(&sums));
    const double against_sampling = tt_log_normal_tail(drift.z);
    if (tt_width(drift.ramp) < SHORTEST_DRIFT || against_sampling >= to_beat)
        return 0;
    const double odds = tt_drift_odds(window, drift.ramp, TT_WATCHED_MEMORY);
    return fmax(against_sampling, tt_log_tail(TT_RECENT_DRIFT, odds));
}

static double warning_in(const tt_evidence *evidence, tt_span span) {
    double shares = 0, log_p = 0;
    for (const tt_curve *curve = evidence->curves; curve < evidence->curves + evidence->curve_count;
         curve++)
        if (curve->warns)
            shares += curve->share;
    for (const tt_curve *curve = evidence->curves; curve < evidence->curves + evidence->curve_count;
         curve++) {
        if (!curve->warns)
            continue;
        tt_window window;
        tt_fill_window(evidence, curve, span, TT_BLOCKS, &window);
        tt_remove_spikes(&window);
        if (window.count < MIN_FRAMES)
            continue;
        const double for_steps = log(shares / curve->share / TT_STEPS_SHARE);
        const double for_drifts = log(shares / curve->share / TT_DRIFTS_SHARE);
        log_p = fmin(log_p, log_p_of_step(evidence, curve, &window) + for_steps);
        log_p =
            fmin(log_p, log_p_of_drift(evidence, curve, &window, log_p - for_drifts) + for_drifts);
    }
    log_p = fmin(log_p, tt_recent_feature_log_p(evidence, span) +
                            log(TOPOTIP_DIMENSIONS / TT_FEATURES_SHARE));
    log_p = fmin(log_p, tt_test_slowing(evidence, span).log_p);
    /* 0 - x, since -x would turn 0 into -0. */
    return 0 - log10(fmax(exp(log_p), TOPOTIP_LEAST_P_VALUE));
}

/* The tests adapt to a series' length, and pair the points of a short one. Neither is known yet
 * while it is watched, so they are shown a series as long as the span, without pairs. */
double tt_warning(const tt_evidence *evidence, size_t now) {
    const tt_span span = {now + 1 - tt_min(now + 1, TT_WATCHED_FRAMES), now + 1};
    tt_evidence so_far = *evidence;
    so_far.frames = tt_length(span);
    so_far.is_paired = false;
    return warning_in(&so_far, span);
}

bool topotip_is_alarm(double warning) {
    return warning >= -log10(TOPOTIP_ALARM_RATE);
}
