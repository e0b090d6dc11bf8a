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

/* The noise of a distribution is judged from so many parts of it. They are sets of points, and also
 * sets of frames where there are enough. */
enum { PARTS = 6 };

/* A distance counts by what it has beyond this many times that of sampling. */
static const double CHANCE_DISTANCE = 3;

/* So many times the noise that the leading coordinate would have without a change is shared out
 * evenly. Otherwise a faint change in all directions would go whole to the one that chance favours.
 */
static const double DOUBT = 10;

/* And a change of correlation by what it has beyond this many standard errors. */
static const double CHANCE_CORRELATION = 4;

/* Correlations cost the square of this per point. */
enum { MOST_CORRELATED = 256 };

typedef enum division { BY_POINTS, BY_FRAMES, DIVISIONS } division;

typedef struct weighted_value {
    double value, mass;
    size_t parts[DIVISIONS];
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
    return fabs(step[coordinate]);
}

typedef struct distribution {
    double slices[SLICES];
    double noise; /* how far those are from the truth, squared */
} distribution;

/* Of the sorted values in one part, or in all if `part` is PARTS. False if there are none. */
static bool slice(const weighted_value *values, size_t count, division by, size_t part,
                  double *means) {
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += part == PARTS || values[i].parts[by] == part ? values[i].mass : 0;
    double start = 0; /* in slices */
    for (size_t i = 0; i < count && total > 0; i++) {
        if (part != PARTS && values[i].parts[by] != part)
            continue;
        const double end = start + SLICES * values[i].mass / total;
        for (size_t k = (size_t)start; k < SLICES && (double)k < end; k++)
            means[k] += values[i].value * (fmin(end, (double)k + 1) - fmax(start, (double)k));
        start = end;
    }
    return total > 0;
}

static double squared_distance(const double *a, const double *b, bool shift_counts) {
    double shift = 0, sum = 0;
    for (size_t k = 0; k < SLICES && !shift_counts; k++)
        shift += (b[k] - a[k]) / SLICES;
    for (size_t k = 0; k < SLICES; k++)
        sum += tt_square(b[k] - a[k] - shift) / SLICES;
    return sum;
}

/* The squared standard error of the whole, as of a mean of its parts. */
static double noise_of(const weighted_value *values, size_t count, division by, const double *whole,
                       bool shift_counts) {
    double sum = 0, parts = 0;
    for (size_t part = 0; part < PARTS; part++) {
        double means[SLICES] = {0};
        if (!slice(values, count, by, part, means))
            continue;
        sum += squared_distance(means, whole, shift_counts);
        parts++;
    }
    return parts > 1 ? sum / (parts * (parts - 1)) : 0;
}

static distribution describe(const tt_pool *pool, tt_stack side, size_t coordinate,
                             bool shift_counts, weighted_value *values, double *step) {
    size_t count = 0;
    for (size_t frame = 0; frame < side.count; frame++)
        for (size_t i = 0; i < side.layers[frame].pooled; i++)
            values[count++] =
                (weighted_value){.value = value_of(pool, &side.layers[frame], i, coordinate, step),
                                 .mass = side.layers[frame].masses[i],
                                 .parts = {i % PARTS, frame % PARTS}};
    qsort(values, count, sizeof *values, by_value);
    distribution found = {0};
    slice(values, count, BY_POINTS, PARTS, found.slices);
    for (division by = BY_POINTS; by < DIVISIONS; by++)
        found.noise = fmax(found.noise, noise_of(values, count, by, found.slices, shift_counts));
    return found;
}

static double mean_stretch(tt_stack side, size_t coordinate) {
    double sum = 0;
    for (size_t i = 0; i < side.count; i++)
        sum += side.layers[i].box_stretches[coordinate];
    return sum / (double)side.count;
}

/* Every frame was stretched to one box, so what the box did is known without sampling. */
static double cost_of_strain(const tt_pool *pool, size_t coordinate, const double *steps) {
    const double none[SLICES] = {0};
    const double strain = mean_stretch(pool->sides[TT_AFTER], coordinate) -
                          mean_stretch(pool->sides[TT_BEFORE], coordinate);
    return tt_square(strain) * squared_distance(steps, none, true);
}

static topotip_status add_marginals(const tt_pool *pool, bool shift_counts, tt_arena *scratch,
                                    double *costs) {
    const size_t most =
        tt_max(tt_count_pooled(pool->sides[TT_BEFORE]), tt_count_pooled(pool->sides[TT_AFTER]));
    weighted_value *values = TT_NEW(scratch, weighted_value, most);
    double *step = TT_NEW(scratch, double, pool->dimension);
    if (scratch->failed)
        return TOPOTIP_NO_MEMORY;
    double largest = 0, doubt = 0;
    for (size_t k = 0; k < pool->dimension; k++) {
        TT_TRY(tt_check_cancel(pool->cancel));
        const distribution before =
            describe(pool, pool->sides[TT_BEFORE], k, shift_counts, values, step);
        const distribution after =
            describe(pool, pool->sides[TT_AFTER], k, shift_counts, values, step);
        const double noise = before.noise + after.noise;
        const double distance = squared_distance(before.slices, after.slices, shift_counts);
        const double cost = fmax(distance - CHANCE_DISTANCE * noise, 0);
        costs[k] += cost + (pool->lattice ? cost_of_strain(pool, k, after.slices) : 0);
        doubt = cost > largest ? DOUBT * 2 * fmin(before.noise, after.noise) : doubt;
        largest = fmax(largest, cost);
    }
    for (size_t k = 0; k < pool->dimension; k++)
        costs[k] += doubt / (double)pool->dimension;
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
    const bool shift_counts = fixed_axes || pool->lattice || pool->is_a_part;
    tt_arena scratch = {0};
    topotip_status status = add_marginals(pool, shift_counts, &scratch, shares);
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
