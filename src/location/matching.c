#include "location/matching.h"

#include <math.h>

#include "base/error.h"

/* In squared sizes. It is added to each variance, so that a flat cloud can be stretched. */
static const double LEAST_VARIANCE = 1e-12;

typedef struct ellipsoid {
    double *centre;
    tt_matrix axes;    /* a unit vector per row */
    double *variances; /* along each */
} ellipsoid;

static void point_to_tail(tt_stack stack, const double *centre, double *axis, size_t dimension) {
    const double middle = tt_dot(centre, axis, dimension);
    double skew = 0;
    for (const tt_layer *layer = stack.layers; layer < stack.layers + stack.count; layer++)
        for (size_t i = 0; i < layer->pooled; i++) {
            const double along = tt_dot(tt_row(layer->points, i), axis, dimension) - middle;
            skew += layer->masses[i] * along * tt_square(along);
        }
    for (size_t k = 0; k < dimension && skew < 0; k++)
        axis[k] = -axis[k];
}

static topotip_status fit_ellipsoid(const tt_pool *pool, tt_stack stack, tt_arena *scratch,
                                    ellipsoid *e) {
    const size_t d = pool->dimension;
    e->centre = TT_NEW(scratch, double, d);
    e->axes = tt_new_matrix(scratch, d, d);
    e->variances = TT_NEW(scratch, double, d);
    if (scratch->failed)
        return TOPOTIP_NO_MEMORY;
    tt_find_stack_centre(pool, stack, e->centre);
    TT_TRY(tt_find_covariance(stack, e->centre, e->axes));
    TT_TRY(tt_eigen(e->axes, true, e->variances));
    for (size_t i = 0; i < d; i++)
        point_to_tail(stack, e->centre, tt_row(e->axes, i), d);
    return TOPOTIP_OK;
}

/* The covariance matrix to a power. */
static tt_matrix power_of(const ellipsoid *e, double exponent, tt_arena *scratch) {
    const size_t d = e->axes.rows;
    const tt_matrix power = tt_new_matrix(scratch, d, d);
    for (size_t i = 0; i < d && !scratch->failed; i++) {
        const double factor = pow(fmax(e->variances[i], 0) + LEAST_VARIANCE, exponent);
        const double *axis = tt_row(e->axes, i);
        for (size_t k = 0; k < d * d; k++)
            power.values[k] += factor * axis[k / d] * axis[k % d];
    }
    return power;
}

static topotip_status match(const tt_pool *pool, tt_stack moving, tt_stack fixed, bool stretches,
                            tt_arena *scratch) {
    ellipsoid from, to;
    TT_TRY(fit_ellipsoid(pool, moving, scratch, &from));
    TT_TRY(fit_ellipsoid(pool, fixed, scratch, &to));
    const tt_matrix first = stretches ? power_of(&from, -0.5, scratch) : tt_transposed(from.axes);
    const tt_matrix second = stretches ? power_of(&to, 0.5, scratch) : to.axes;
    const tt_matrix map = tt_new_matrix(scratch, pool->dimension, pool->dimension);
    if (scratch->failed)
        return TOPOTIP_NO_MEMORY;
    tt_product(1, first, second, map);
    return tt_map_stack(moving, from.centre, map, to.centre);
}

static double deviation_along(tt_stack stack, size_t coordinate, double mean) {
    double sum = 0;
    for (const tt_layer *layer = stack.layers; layer < stack.layers + stack.count; layer++)
        for (size_t i = 0; i < layer->pooled; i++)
            sum += layer->masses[i] * tt_square(tt_row(layer->points, i)[coordinate] - mean);
    return sqrt(sum / (double)tt_count_pooled(stack) + LEAST_VARIANCE);
}

static topotip_status match_variances(const tt_pool *pool, tt_stack moving, tt_stack fixed,
                                      tt_arena *scratch) {
    double *from = TT_NEW(scratch, double, pool->dimension);
    double *to = TT_NEW(scratch, double, pool->dimension);
    if (scratch->failed)
        return TOPOTIP_NO_MEMORY;
    tt_find_stack_centre(pool, moving, from);
    tt_find_stack_centre(pool, fixed, to);
    for (size_t k = 0; k < pool->dimension; k++) {
        const double factor =
            deviation_along(fixed, k, to[k]) / deviation_along(moving, k, from[k]);
        for (const tt_layer *layer = moving.layers; layer < moving.layers + moving.count; layer++)
            for (size_t i = 0; i < layer->points.rows; i++) {
                double *x = &tt_row(layer->points, i)[k];
                *x = to[k] + factor * (*x - from[k]);
            }
    }
    return TOPOTIP_OK;
}

topotip_status tt_match_axes(const tt_pool *pool, tt_stack moving, tt_stack fixed) {
    tt_arena scratch = {0};
    const topotip_status status = match(pool, moving, fixed, false, &scratch);
    tt_release(scratch);
    return status;
}

topotip_status tt_match_covariance(const tt_pool *pool, tt_stack moving, tt_stack fixed) {
    tt_arena scratch = {0};
    const topotip_status status = pool->dimension <= TT_MOST_MIXED_AXES
                                      ? match(pool, moving, fixed, true, &scratch)
                                      : match_variances(pool, moving, fixed, &scratch);
    tt_release(scratch);
    return status;
}
