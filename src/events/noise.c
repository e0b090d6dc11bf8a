/* A model is y = level + size * form + s + white noise, where s is an autoregression. A Kalman
 * filter turns the values y, the constant 1 and the form x into independent errors, and sums of
 * their products give the likelihood with the level, the size and the noise's scale integrated out:
 *
 *   -2 log L = log det(covariance) + log(1'1) + (n - 1) log(least squared error) [+ log(1 + g x'x)]
 *
 * The last term is the penalty for the change's free size, with g for PRIOR_VARIANCE. All the
 * models are filtered side
 * by side. */
#include "events/noise.h"

#include <math.h>

#include "base/numbers.h"
#include "base/simd.h"
#include "events/noise_models.h"

/* A block is weighted by its number of points, but within this factor of the mean, since sampling
 * is not its only noise. */
static const double MAX_WEIGHT = 30;

/* A term this far below the largest, in its logarithm, is lost in rounding the odds. */
static const double NEGLIGIBLE = 20;

enum { Y, ONE, X, SERIES };

/* Each array has a value per model. The state is s now and one block ago. */
typedef struct kalman_filter {
    double lag1[MODELS], lag2[MODELS], shock[MODELS], white[MODELS]; /* the model */
    double p00[MODELS], p01[MODELS], p11[MODELS];                    /* the state's covariance */
    double now[SERIES][MODELS], ago[SERIES][MODELS];                 /* the state, as predicted */
    double determinant[MODELS], products[SERIES][SERIES][MODELS];
} kalman_filter;

/* Each model is scaled so that y's steps have a variance of 1. */
static void start_filter(kalman_filter *filter) {
    *filter = (kalman_filter){0};
    for (size_t m = 0; m < MODELS; m++) {
        const double a = GRID[m].decay, aa = a * a;
        const double correlation = GRID[m].smooth ? 2 * a / (1 + aa) : a;
        const double variance = (1 - GRID[m].white_share) / (2 * (1 - correlation));
        filter->lag1[m] = GRID[m].smooth ? 2 * a : a;
        filter->lag2[m] = GRID[m].smooth ? -aa : 0;
        filter->shock[m] =
            variance * (1 - aa) * (GRID[m].smooth ? tt_square(1 - aa) / (1 + aa) : 1);
        filter->white[m] = GRID[m].white_share / 2;
        filter->p00[m] = filter->p11[m] = variance;
        filter->p01[m] = correlation * variance;
        filter->determinant[m] = 1;
    }
}

/* `noisiness` multiplies this block's white noise. `seen` is 1, or 0 for a masked block, which then
 * only advances the prediction. It is a factor and not a branch so that the loop vectorises. */
TT_CLONED static void advance(kalman_filter *filter, double y, double x, double noisiness,
                              double seen) {
    const double observed[SERIES] = {y, 1, x};
    for (size_t m = 0; m < MODELS; m++) {
        const double variance = filter->p00[m] + noisiness * filter->white[m],
                     precision = seen / variance;
        const double gain0 = filter->p00[m] * precision, gain1 = filter->p01[m] * precision;
        const double a = filter->lag1[m], b = filter->lag2[m];
        double errors[SERIES];
        for (size_t k = 0; k < SERIES; k++) {
            errors[k] = observed[k] - filter->now[k][m];
            const double now = filter->now[k][m] + gain0 * errors[k];
            filter->now[k][m] = a * now + b * (filter->ago[k][m] + gain1 * errors[k]);
            filter->ago[k][m] = now;
            for (size_t other = 0; other <= k; other++)
                filter->products[other][k][m] += errors[other] * errors[k] * precision;
        }
        const double p00 = filter->p00[m] * (1 - gain0), p01 = filter->p01[m] * (1 - gain0);
        const double p11 = filter->p11[m] - gain1 * filter->p01[m];
        filter->p00[m] = a * a * p00 + 2 * a * b * p01 + b * b * p11 + filter->shock[m];
        filter->p01[m] = a * p00 + b * p01;
        filter->p11[m] = p00;
        filter->determinant[m] *= seen * variance + (1 - seen);
    }
}

/* The log of the mean of exp(values), with the weights exp(log_weights). */
static double log_mean(const double *values, const double *log_weights) {
    double largest = -INFINITY, sum = 0, weights = 0;
    for (size_t m = 0; m < MODELS; m++)
        if (values[m] + log_weights[m] > largest)
            largest = values[m] + log_weights[m];
    for (size_t m = 0; m < MODELS; m++) {
        if (values[m] + log_weights[m] > largest - NEGLIGIBLE)
            sum += exp(values[m] + log_weights[m] - largest);
        if (log_weights[m] > -NEGLIGIBLE)
            weights += log_weights[m] == 0 ? 1 : exp(log_weights[m]);
    }
    return largest + log(sum / weights);
}

/* Returns false for a window without any variation. */
static bool run_filter(const tt_window *w, const tt_hypothesis *change, kalman_filter *filter) {
    const tt_block whole = tt_merge_blocks(w, 0, w->count);
    double range = 0;
    for (size_t i = 0; i < w->count; i++)
        range = fmax(range, fabs(w->blocks[i].value - whole.value));
    if (!isnormal(range))
        return false;
    start_filter(filter);
    for (size_t i = 0; i < w->count; i++) {
        const double noisiness = whole.points / (double)w->count / w->blocks[i].points;
        const bool seen = i < change->masked.start || i >= change->masked.end;
        advance(filter, (w->blocks[i].value - whole.value) / range, change->form[i],
                tt_clamp(noisiness, 1 / MAX_WEIGHT, MAX_WEIGHT), seen ? 1 : 0);
    }
    return true;
}

double tt_log_odds(const tt_window *w, const tt_hypothesis *change) {
    kalman_filter filter;
    if (!run_filter(w, change, &filter))
        return -INFINITY;
    const double freedom = (double)(w->count - tt_length(change->masked)) - 1;
    double without[MODELS], with[MODELS], weights_without[MODELS], weights_with[MODELS] = {0};
    for (size_t m = 0; m < MODELS; m++) {
        const double ones = filter.products[ONE][ONE][m];
        const double y1 = filter.products[Y][ONE][m], x1 = filter.products[ONE][X][m];
        const double yy = filter.products[Y][Y][m] - y1 * y1 / ones;
        const double xx = fmax(filter.products[X][X][m] - x1 * x1 / ones, 1e-12);
        const double explained = tt_square(filter.products[Y][X][m] - x1 * y1 / ones) / xx;
        const double left = fmax(yy - explained, 1e-12 * yy); /* a perfect fit is rounding */
        const double common = filter.determinant[m] * ones;
        with[m] = -(log(common * (1 + PRIOR_VARIANCE * xx)) + freedom * log(left)) / 2;
        without[m] = -(log(common) + freedom * log(left + explained / change->noisiness)) / 2;
        const double allowed = GRID[m].smooth ? change->memory.smooth : change->memory.rough;
        weights_without[m] = -MEMORY_PENALTY * fmax(memory_of(GRID[m]) / allowed - 1, 0);
    }
    weights_with[0] = log(WHITE_WITH_CHANGE);
    weights_without[0] = log(WHITE_WITHOUT);
    return log_mean(with, weights_with) - log_mean(without, weights_without);
}
