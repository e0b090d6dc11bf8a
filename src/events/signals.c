#include "events/signals.h"

#include <math.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "topotip/events.h"

/* What the points within frames tell of the variance, in degrees of freedom. */
static const double FREEDOM_OF_POINTS = 20;

typedef struct summary {
    double mean, variance; /* the mean of the frames' noise variances */
    double scatter;        /* summed squares about the trend */
    double jitter;         /* summed squares of successive differences, halved */
} summary;

static summary summarise(tt_signal signal, tt_span span) {
    const double count = (double)tt_length(span), *values = signal.values;
    summary s = {0};
    double trend = 0;
    for (size_t t = span.start; t < span.end; t++) {
        s.mean += values[t] / count;
        s.variance += signal.variances[t] / count;
    }
    for (size_t t = span.start; t < span.end; t++) {
        s.scatter += tt_square(values[t] - s.mean);
        trend += ((double)(t - span.start) - (count - 1) / 2) * (values[t] - s.mean);
        s.jitter += t > span.start ? tt_square(values[t] - values[t - 1]) / 2 : 0;
    }
    s.scatter -= count > 1 ? 12 * trend * trend / (count * (count * count - 1)) : 0;
    return s;
}

/* The mean of correlation^k, for k from 0 to count - 1. */
static double mean_decay(double correlation, double count) {
    return (1 - pow(correlation, count)) / ((1 - correlation) * count);
}

static double variance_of_mean(double correlation, double count) {
    return (1 + correlation - 2 * correlation * mean_decay(correlation, count)) /
           ((1 - correlation) * count);
}

/* Of the difference of the two means, where one frame's variance is 1. */
static double variance_of_difference(double correlation, tt_span before, tt_span after) {
    const double m = (double)tt_length(before), n = (double)tt_length(after);
    const double covariance = pow(correlation, (double)(after.start - before.end + 1)) *
                              mean_decay(correlation, m) * mean_decay(correlation, n);
    return variance_of_mean(correlation, m) + variance_of_mean(correlation, n) - 2 * covariance;
}

tt_contrast tt_compare_spans(tt_signal signal, tt_span before, tt_span after) {
    const summary a = summarise(signal, before), b = summarise(signal, after);
    const double steps_before = (double)tt_length(before) - 1,
                 steps_after = (double)tt_length(after) - 1;
    const double freedom = steps_before + steps_after;
    const double shown = fmax(a.scatter + b.scatter, a.jitter + b.jitter) / fmax(freedom, 1);
    const double variance = fmax(fmax(a.variance, b.variance), shown);
    /* What the jitter would be between independent frames. One imagined step, at a correlation of
     * one half, keeps short or frozen stretches in doubt. */
    const double free_jitter =
        fmax(steps_before * a.variance + steps_after * b.variance, freedom * shown);
    const double correlation =
        fmin(1 - (a.jitter + b.jitter + variance / 2) / (free_jitter + variance), 0.999);
    const double effect = fabs(b.mean - a.mean) / sqrt(variance);
    const double t = effect / sqrt(variance_of_difference(correlation, before, after));
    /* Student's t as a normal deviate (Wallace, 1959). */
    const double nu = freedom + FREEDOM_OF_POINTS;
    return (tt_contrast){a.mean, b.mean, effect,
                         sqrt(nu * log1p(t * t / nu)) * (8 * nu + 1) / (8 * nu + 3)};
}

double tt_p_value(double z, double looks) {
    return fmin(fmax(looks * erfc(z / sqrt(2)), TOPOTIP_LEAST_P_VALUE), 1);
}

double tt_median(double *values, size_t count) {
    qsort(values, count, sizeof *values, tt_ascending);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}
