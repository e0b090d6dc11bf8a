/* An indicator over the observed frames, and the one test that every finding rests on.
 *
 * The null hypothesis is that all frames are samples of one distribution, however they depend on
 * each other. A series alone cannot tell slow noise from change. But a single frame shows how far
 * sampling can move an indicator, and successive frames show how fast it does. Together they fix a
 * first-order autoregression, under which two stretches of frames are compared. */
#ifndef TT_SIGNALS_H
#define TT_SIGNALS_H

#include <stddef.h>

typedef struct tt_signal {
    const double *values;
    const double *variances; /* of one frame's noise; positive */
} tt_signal;

/* The frames from `start` up to, but not including, `end`. */
typedef struct tt_span {
    size_t start, end;
} tt_span;

static inline size_t tt_length(tt_span span) {
    return span.end - span.start;
}

typedef struct tt_contrast {
    double before, after; /* the two means */
    double effect;        /* their distance, in one frame's standard deviations */
    double z;             /* and in standard errors, as a normal deviate */
} tt_contrast;

/* Noise is never taken to be less than the stretches themselves show, about their own trends. */
tt_contrast tt_compare_spans(tt_signal signal, tt_span before, tt_span after);

/* Two-sided, for the largest of `looks` normal deviates, and at least TOPOTIP_LEAST_P_VALUE. */
double tt_p_value(double z, double looks);

/* Reorders the values. */
double tt_median(double *values, size_t count);

#endif
