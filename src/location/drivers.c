/* A coordinate's part is how far the points must move along it, squared: the 2-Wasserstein distance
 * between its values before and after. Two coordinates whose correlation changed share the cost of
 * that between Gaussians. What sampling could explain is left out. */
#include "location/drivers.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/work.h"

/* Each distribution is cut into so many slices of equal mass, and stands as their means. */
enum { SLICES = 64 };

/* A distance counts by what it has beyond this many times that of sampling. */
static const double CHANCE_DISTANCE = 3;

/* And a change of correlation by what it has beyond this many standard errors. */
static const double CHANCE_CORRELATION = 4;

/* Correlations cost the square of this per point. */
enum { MOST_CORRELATED = 256 };

typedef struct weighted_value {
    double value, mass;
    size_t half; /* 0 or 1, at random */
} weighted_value;

static int by_value(const void *left, const void *right) {
    return tt_ascending(&((const weighted_value *)left)->value,
                        &((const weighted_value *)right)->value);
}

/* In a box a place means nothing, so a point's value is how far the next one is along that
 * coordinate. `step` has room for a point. */
static double value_of(const tt_pool *pool, const tt_layer *layer, size_t point, size_t coordinate,
                       double *step) {
    if (!pool->lattice)
        return tt_row(layer->points, point)[coordinate];
    tt_step_in_box(pool->lattice, tt_row(layer->points, point),
                   tt_row(layer->points, (point + 1) % layer->pooled), pool->dimension, step);
    return fabs(step[coordinate]) * layer->box_stretches[coordinate];
}

/* Of both halves together, and of each. */
typedef struct distribution {
    double whole[SLICES], halves[2][SLICES];
} distribution;

/* Of the sorted values in one half, or in both if `half` is 2. */
static void slice(const weighted_value *values, size_t count, size_t half, double *means) {
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += half == 2 || values[i].half == half ? values[i].mass : 0;
    double start = 0; /* in slices */
    for (size_t i = 0; i < count && total > 0; i++) {
        if (half != 2 && values[i].half != half)
            continue;
        const double end = start + SLICES * values[i].mass / total;
        for (size_t k = (size_t)start; k < SLICES && (double)k < end; k++)
            means[k] += values[i].value * (fmin(end, (double)k + 1) - fmax(start, (double)k));
        start = end;
    }
}

static distribution describe(const tt_pool *pool, tt_stack side, size_t coordinate,
                             weighted_value *values, double *step) {
    size_t count = 0;
    for (const tt_layer *layer = side.layers; layer < side.layers + side.count; layer++)
        for (size_t i = 0; i < layer->pooled; i++, count++)
            values[count] = (weighted_value){value_of(pool, layer, i, coordinate, step),
                                             layer->masses[i], count % 2};
    qsort(values, count, sizeof *values, by_value);
    distribution found = {0};
    slice(values, count, 0, found.halves[0]);
    slice(values, count, 1, found.halves[1]);
    slice(values, count, 2, found.whole);
    return found;
}

static double squared_distance(const double *a, const double *b, bool shift_counts) {
    double shift = 0, sum = 0;
    for (size_t k = 0; k < SLICES && !shift_counts; k++)
        shift += (b[k] - a[k]) / SLICES;
    for (size_t k = 0; k < SLICES; k++)
        sum += tt_square(b[k] - a[k] - shift) / SLICES;
    return sum;
}

/* Two halves are four times as far apart, squared, as their whole is from the truth. */
static double cost_of_marginal(const distribution *sides, bool shift_counts) {
    double noise = 0;
    for (size_t side = 0; side < TT_SIDES; side++)
        noise += squared_distance(sides[side].halves[0], sides[side].halves[1], shift_counts) / 4;
    const double distance =
        squared_distance(sides[TT_BEFORE].whole, sides[TT_AFTER].whole, shift_counts);
    return fmax(distance - CHANCE_DISTANCE * noise, 0);
}

static topotip_status add_marginals(const tt_pool *pool, bool shift_counts, tt_arena *scratch,
                                    double *costs) {
    const size_t most =
        tt_max(tt_count_pooled(pool->sides[TT_BEFORE]), tt_count_pooled(pool->sides[TT_AFTER]));
    weighted_value *values = TT_NEW(scratch, weighted_value, most);
    double *step = TT_NEW(scratch, double, pool->dimension);
    if (scratch->failed)
        return TOPOTIP_NO_MEMORY;
    for (size_t k = 0; k < pool->dimension; k++) {
        TT_TRY(tt_check_cancel(pool->cancel));
        distribution sides[TT_SIDES];
        for (size_t side = 0; side < TT_SIDES; side++)
            sides[side] = describe(pool, pool->sides[side], k, values, step);
        costs[k] += cost_of_marginal(sides, shift_counts);
    }
    return TOPOTIP_OK;
}

/* To first order, the Bures distance: (change of correlation)^2 u v / (u + v) for variances u, v.
 */
static double cost_of_pair(const tt_matrix *covariances, size_t a, size_t b, double chance) {
    double correlations[TT_SIDES], u = 0, v = 0;
    for (size_t side = 0; side < TT_SIDES; side++) {
        const tt_matrix c = covariances[side];
        const double product = tt_row(c, a)[a] * tt_row(c, b)[b];
        if (!isnormal(product))
            return 0;
        correlations[side] = tt_row(c, a)[b] / sqrt(product);
        u += tt_row(c, a)[a] / TT_SIDES;
        v += tt_row(c, b)[b] / TT_SIDES;
    }
    const double change = correlations[TT_AFTER] - correlations[TT_BEFORE];
    return fmax(tt_square(change) - tt_square(chance), 0) * u * v / (u + v);
}

static topotip_status add_correlations(const tt_pool *pool, tt_arena *scratch, double *costs) {
    const size_t d = pool->dimension;
    tt_matrix covariances[TT_SIDES];
    double variance = 0; /* of the change of a correlation, from sampling */
    for (size_t side = 0; side < TT_SIDES; side++) {
        double *centre = TT_NEW(scratch, double, d);
        covariances[side] = tt_new_matrix(scratch, d, d);
        if (scratch->failed)
            return TOPOTIP_NO_MEMORY;
        tt_find_stack_centre(pool, pool->sides[side], centre);
        TT_TRY(tt_find_covariance(pool->sides[side], centre, covariances[side]));
        variance += pool->dependence / (double)tt_count_pooled(pool->sides[side]);
    }
    for (size_t a = 0; a < d; a++)
        for (size_t b = 0; b < a; b++) {
            const double cost =
                cost_of_pair(covariances, a, b, CHANCE_CORRELATION * sqrt(variance));
            costs[a] += cost / 2;
            costs[b] += cost / 2;
        }
    return TOPOTIP_OK;
}

topotip_status tt_find_drivers(const tt_pool *pool, bool fixed_axes, double *shares) {
    const size_t d = pool->dimension;
    for (size_t k = 0; k < d; k++)
        shares[k] = 0;
    tt_arena scratch = {0};
    topotip_status status = add_marginals(pool, fixed_axes || pool->lattice, &scratch, shares);
    if (status == TOPOTIP_OK && !pool->lattice && d <= MOST_CORRELATED)
        status = add_correlations(pool, &scratch, shares);
    tt_release(scratch);
    double total = 0;
    for (size_t k = 0; k < d; k++)
        total += shares[k];
    for (size_t k = 0; k < d; k++)
        shares[k] = isnormal(total) ? shares[k] / total : 1 / (double)d;
    return status;
}
