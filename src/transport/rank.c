/* A sample is factored until half of its points are pivots. The others then show the residual of
 * unseen points, whose logarithm falls as a power of the rank. */
#include "transport/rank.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/random.h"
#include "transport/cholesky.h"
#include "transport/features.h"

enum { SAMPLED_POINTS = 1024, SAMPLED_VALUES = 1 << 19, FEWEST_SAMPLED = 64 };

/* The rank grows about as this power of the points, which reach further out than their sample. */
static const double GROWTH = 0.2, SAFETY = 1.25;

/* A row from each of as many equal runs of rows, in scales from the first row. */
static void take_sample(topotip_cloud cloud, double scale, tt_matrix sample) {
    const tt_matrix points = tt_points_of(cloud);
    tt_random random = tt_random_stream(0, 0);
    for (size_t i = 0; i < sample.rows; i++) {
        const size_t first = i * cloud.count / sample.rows,
                     end = (i + 1) * cloud.count / sample.rows;
        const double *point = tt_row(points, first + tt_random_below(&random, end - first));
        for (size_t k = 0; k < sample.columns; k++)
            tt_row(sample, i)[k] = (point[k] - points.values[k]) / scale;
    }
}

/* Minus the logarithm of the mean residual that so many factors leave to the other points. */
static double depth_after(tt_matrix factors, size_t count) {
    const double points = (double)factors.columns;
    const double captured = tt_dot(factors.values, factors.values, count * factors.columns);
    return -log(tt_clamp((points - captured) / (points - (double)count), 1e-300, 1));
}

static double extrapolate(tt_matrix factors) {
    const double early = depth_after(factors, factors.rows / 2),
                 late = depth_after(factors, factors.rows);
    if (!(early > 0 && late > early))
        return INFINITY;
    const double power = fmin(log2(late / early), 1);
    return (double)factors.rows * pow(-log(TT_RESIDUAL_TOLERANCE) / late, 1 / power);
}

topotip_status tt_forecast_rank(topotip_cloud cloud, double scale, const volatile int *cancel,
                                size_t *rank) {
    *rank = cloud.count;
    if (cloud.count < FEWEST_SAMPLED)
        return TOPOTIP_OK;
    const size_t affordable = tt_max(SAMPLED_VALUES / cloud.dimension, FEWEST_SAMPLED),
                 count = tt_min(tt_min(cloud.count, SAMPLED_POINTS), affordable);
    tt_arena arena = {0};
    const tt_matrix sample = tt_new_matrix(&arena, count, cloud.dimension);
    double *masses = TT_NEW(&arena, double, count);
    tt_cholesky cholesky = {0};
    topotip_status status = TOPOTIP_NO_MEMORY;
    if (!arena.failed) {
        take_sample(cloud, scale, sample);
        for (size_t i = 0; i < count; i++)
            masses[i] = 1 / (double)count;
        const tt_cholesky_limits limits = {
            .most = count / 2, .gives_up_from = count, .cancel = cancel};
        status = tt_run_cholesky(sample, masses, limits, &cholesky);
    }
    if (status == TOPOTIP_OK) {
        const double sampled =
            cholesky.complete ? (double)cholesky.factors.rows : extrapolate(cholesky.factors);
        const double growth = pow((double)cloud.count / (double)count, GROWTH);
        *rank = (size_t)fmin(SAFETY * growth * sampled, (double)cloud.count);
    }
    free(cholesky.factors.values);
    tt_release(arena);
    return status;
}
