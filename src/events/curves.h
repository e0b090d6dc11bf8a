/* What events are sought in: a series' observed frames, and a curve for each piece of evidence. */
#ifndef TT_CURVES_H
#define TT_CURVES_H

#include "base/arena.h"
#include "topotip/signals.h"

/* The frames from `start` up to, but not including, `end`. */
typedef struct tt_span {
    size_t start, end;
} tt_span;

static inline size_t tt_length(tt_span span) {
    return span.end - span.start;
}

typedef struct tt_curve {
    topotip_indicator indicator;  /* TOPOTIP_INDICATORS for a moment */
    const topotip_moment *moment; /* or NULL */
    /* Per frame, on a scale where the noise's variance is steady: the value, and its sampling
     * variance. That is infinite where the frame says nothing. */
    double *values, *variances;
    /* Where few frames share their points: per two frames, the variance of their difference. */
    double *paired_variances;
    double share;       /* of the significance level; 0 if the curve is not tested */
    bool follows_count; /* it moves when only the number of points does */
    /* It can leap when the cloud barely moves, since a cycle or a minimum gives way to another, and
     * its variance is only a guess. */
    bool erratic;
    /* It is bounded below, so its noise comes in bursts on one side. Only its clean steps
     * (step_test.c) count, and other changes are left to the curves that it is made of. */
    bool clean_steps_only;
    bool turns; /* a turn alone moves it, so a step counts only if the shape moved too */
    bool warns; /* alarms watch it */
} tt_curve;

typedef struct tt_evidence {
    const topotip_series *series;
    const topotip_settings *settings;
    const topotip_signal_plan *plan; /* NULL unless the frames are windows that it chose */
    double trials; /* how many series are searched together: groups, and lengths of window */
    size_t frames; /* the observed ones that have enough points */
    const topotip_row **rows;
    double *log_points; /* per frame, of its effective number */
    size_t curve_count;
    tt_curve *curves; /* by indicator, then along two common axes, and then the moments */
    bool is_paired;   /* whether some of them have paired variances */
} tt_evidence;

/* Such a moment is tested as its logarithm. */
static inline bool tt_is_a_size(const topotip_moment *moment) {
    return moment->kind == TOPOTIP_SPREAD || moment->kind == TOPOTIP_ROUGHNESS;
}

/* Whether the frame was observed, and has enough points. */
bool tt_is_evidence(const topotip_row *row);

topotip_status tt_gather_evidence(const topotip_series *series, const topotip_settings *settings,
                                  tt_arena *arena, tt_evidence *evidence);

/* Whether there are too few frames for the series to show its own noise. */
bool tt_is_short(const tt_evidence *evidence);

/* The curve's value in a frame as the user sees it, and not on its scale for testing. */
double tt_raw_value(const tt_evidence *evidence, const tt_curve *curve, size_t frame);

#endif
