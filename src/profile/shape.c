/* Size, compactness and clumping are means over pairs of points (U-statistics), so their sampling
 * variances follow from the same pass, by Hoeffding's decomposition. */
#include "profile/shape.h"

#include <math.h>

#include "base/lanes.h"
#include "profile/dependence.h"

/* With u a pair's squared distance over the mean of all, compactness and clumping are the means of
 * 1 / (1 + sharpness u). */
static const double SHARPNESS[] = {1, 32};
enum { AFFINITIES = 2, NEIGHBOURS = 6 };

/* Sums over the ordered pairs of distinct rows, each pair weighted by its points' masses. */
typedef struct moments {
    double *by_point; /* per point, the sum of the pair values f by the other's mass */
    double total, squares, products; /* of f, f^2 and f u */
} moments;

typedef struct sample {
    const tt_sorted_cloud *cloud;
    double pairs;       /* the mass of the pairs of distinct rows */
    double effective;   /* as many points of equal mass would tell as much */
    double *influences; /* room for a value per row */
} sample;

/* Adds the pairs of point i with those before it. `masses` is 0 from i on, which pads them, and
 * what the padding adds to a later point is overwritten in its turn. */
TT_CLONED static void add_row(moments *sums, size_t i, double mass, const double *squares,
                              const double *masses, double inverse) {
    tt_lanes totals[1 + AFFINITIES] = {0}, seconds[1 + AFFINITIES] = {0},
                        products[1 + AFFINITIES] = {0};
    double *by_point[] = {sums[0].by_point, sums[1].by_point, sums[2].by_point};
    for (size_t j = 0; j < i; j += TT_LANES) {
        const tt_lanes u = TT_LANES_AT(squares + j) * inverse;
        const tt_lanes wide = 1 + SHARPNESS[0] * u, narrow = 1 + SHARPNESS[1] * u,
                       both = 1 / (wide * narrow);
        const tt_lanes values[] = {u, narrow * both, wide * both};
#pragma GCC unroll 3
        for (size_t k = 0; k <= AFFINITIES; k++) {
            const tt_lanes weighted = values[k] * TT_LANES_AT(masses + j);
            TT_LANES_AT(by_point[k] + j) += mass * values[k];
            totals[k] += weighted;
            seconds[k] += weighted * values[k];
            products[k] += weighted * u;
        }
    }
    for (size_t k = 0; k <= AFFINITIES; k++) {
        sums[k].by_point[i] = TT_SUM_OF(totals[k]);
        sums[k].total += 2 * mass * TT_SUM_OF(totals[k]);
        sums[k].squares += 2 * mass * TT_SUM_OF(seconds[k]);
        sums[k].products += 2 * mass * TT_SUM_OF(products[k]);
    }
}

/* Adds to the indicator's variance that of the mean of f - slope u, times `factor`. `distances` has
 * the moments of u. */
static void add_variance(const moments *f, const moments *distances, double slope, const sample *s,
                         double factor, topotip_indicator indicator, topotip_profile *profile) {
    const tt_sorted_cloud *cloud = s->cloud;
    const double mean = (f->total - slope * distances->total) / s->pairs;
    const double square =
        (f->squares - 2 * slope * f->products + slope * slope * distances->squares) / s->pairs;
    double between_points = 0;
    for (size_t i = 0; i < cloud->count; i++) {
        const double mass = cloud->masses[i];
        between_points += tt_square(
            s->influences[cloud->rows[i]] =
                mass * ((f->by_point[i] - slope * distances->by_point[i]) / (1 - mass) - mean));
    }
    profile->variances[indicator] +=
        factor *
        (4 * between_points + 2 * fmax(square - mean * mean, 0) / tt_square(s->effective)) /
        s->pairs;
    if (cloud->is_trajectory)
        profile->dependence = fmax(profile->dependence, tt_dependence(s->influences, cloud->count));
}

/* Levina and Bickel's statistic: the mean log ratio of the farthest of the nearest neighbours'
 * distances to the others', whose reciprocal estimates the dimension. 0 if there are too few. */
static double neighbour_spread(const double *squares, size_t n) {
    double nearest[NEIGHBOURS], ratios = 1;
    for (size_t k = 0; k < NEIGHBOURS; k++)
        nearest[k] = INFINITY;
    for (size_t j = 0; j < n; j++) {
        if (squares[j] >= nearest[NEIGHBOURS - 1] || squares[j] == 0)
            continue;
        size_t place = NEIGHBOURS - 1;
        for (; place > 0 && nearest[place - 1] > squares[j]; place--)
            nearest[place] = nearest[place - 1];
        nearest[place] = squares[j];
    }
    for (size_t k = 0; k + 1 < NEIGHBOURS; k++)
        ratios *= nearest[NEIGHBOURS - 1] / nearest[k];
    return isfinite(ratios) ? log(ratios) / (2 * (NEIGHBOURS - 1)) : 0;
}

/* `sums` are of u, then of each affinity. Returns the mean neighbour spread, if asked. */
static double sum_pairs(const tt_sorted_cloud *cloud, const tt_space *space, double mean_square,
                        tt_matrix rows, bool neighbours, moments *sums) {
    const size_t n = cloud->count;
    double *squares = tt_row(rows, 0), *masses = tt_row(rows, 1), spread = 0;
    for (size_t i = 0; i < n; i++) {
        tt_squared_row(space, i, 0, neighbours ? n : i, squares);
        spread += neighbours ? neighbour_spread(squares, n) / (double)n : 0;
        add_row(sums, i, cloud->masses[i], squares, masses, 1 / mean_square);
        masses[i] = cloud->masses[i];
    }
    return spread;
}

topotip_status tt_measure_shape(const tt_sorted_cloud *cloud, topotip_profile *profile,
                                double *local_dimension) {
    const double repeated = tt_dot(cloud->masses, cloud->masses, cloud->count);
    profile->dependence = 1;
    /* A handful of points cannot show their own variance. */
    for (int k = TOPOTIP_SIZE; k < TOPOTIP_PROFILE_SIZE; k++) {
        profile->values[k] = k != TOPOTIP_SIZE;
        profile->variances[k] = tt_square(repeated * repeated);
    }
    if (cloud->scale == 0)
        return TOPOTIP_OK;

    tt_arena arena = {0};
    const tt_matrix rows = tt_new_matrix(&arena, 2 + 1 + AFFINITIES, cloud->count + TT_LANES);
    tt_space space = cloud->space;
    tt_list_columns(&space, &arena);
    if (arena.failed) {
        tt_release(arena);
        return TOPOTIP_NO_MEMORY;
    }
    const sample s = {cloud, 1 - repeated, 1 / repeated, tt_row(rows, 0)};
    moments sums[1 + AFFINITIES];
    for (size_t k = 0; k <= AFFINITIES; k++)
        sums[k] = (moments){.by_point = tt_row(rows, 2 + k)};
    const double size = cloud->scale / sqrt(s.pairs);
    const double spread = sum_pairs(cloud, &space, tt_square(size / cloud->unit), rows,
                                    local_dimension != NULL, sums);
    if (spread > 0 && local_dimension)
        *local_dimension = fmin(1 / spread, (double)cloud->space.points.columns);
    profile->values[TOPOTIP_SIZE] = size;
    add_variance(&sums[0], &sums[0], 0, &s, 0.25, TOPOTIP_SIZE, profile);
    for (size_t k = 0; k < AFFINITIES; k++) {
        const moments *f = &sums[1 + k];
        /* The size is estimated from the same points; u df/du = f^2 - f carries its error over. */
        const double slope = (f->squares - f->total) / s.pairs;
        profile->values[TOPOTIP_COMPACTNESS + k] = f->total / s.pairs;
        add_variance(f, &sums[0], slope, &s, 1, (topotip_indicator)(TOPOTIP_COMPACTNESS + k),
                     profile);
    }
    for (int k = TOPOTIP_SIZE; k < TOPOTIP_PROFILE_SIZE; k++)
        profile->variances[k] *= profile->dependence;
    tt_release(arena);
    return TOPOTIP_OK;
}
