#include "transport/features.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"

/* The mean diagonal entry that the factors may leave out. It bounds the error of `geom`. */
static const double RESIDUAL_TOLERANCE = 1e-8;

/* A mode of eigenvalue (over N) below this cannot move a coupling, nor one far below eps_points. */
static const double LEAST_EIGENVALUE = 1e-6, LEAST_EIGENVALUE_PER_EPS = 1e-3;

static size_t outermost_point(tt_matrix points, double *centre) {
    for (size_t i = 0; i < points.rows; i++)
        for (size_t k = 0; k < points.columns; k++)
            centre[k] += tt_row(points, i)[k] / (double)points.rows;
    size_t outermost = 0;
    for (size_t i = 1; i < points.rows; i++)
        if (tt_squared_distance(tt_row(points, i), centre, points.columns) >

            tt_squared_distance(tt_row(points, outermost), centre, points.columns))
            outermost = i;
    return outermost;
}

/* Fills the last of `factors` from the kernel's column at `pivot`. */
static void fill_factor(tt_matrix points, size_t pivot, tt_matrix factors) {
    double *restrict factor = tt_row(factors, factors.rows - 1);
    for (size_t i = 0; i < points.rows; i++)
        factor[i] =
            exp(-tt_squared_distance(tt_row(points, i), tt_row(points, pivot), points.columns));
    for (size_t k = 0; k + 1 < factors.rows; k++) {
        const double *earlier = tt_row(factors, k), weight = earlier[pivot];
        for (size_t i = 0; weight != 0 && i < points.rows; i++)
            factor[i] -= weight * earlier[i];
    }
    const double norm = 1 / sqrt(factor[pivot]);
    for (size_t i = 0; i < points.rows; i++) /* products of tinier values would be subnormal */
        factor[i] = fabs(factor[i]) > 1e-30 ? factor[i] * norm : 0;
}

/* Pivoted Cholesky, which evaluates only the columns that it takes. Each item of `factors` is a
 * value per point. */
static topotip_status factor_kernel(tt_features *features, tt_arena *scratch, tt_list *factors) {
    const tt_sorted_cloud *cloud = &tt_network_of(features->network)->sorted;
    const size_t n = cloud->points.rows;
    const tt_matrix points = tt_new_matrix(scratch, n, cloud->points.columns);
    double *captured = TT_NEW(scratch, double, n);
    double *centre = TT_NEW(scratch, double, points.columns);
    if (scratch->failed)
        return TOPOTIP_NO_MEMORY;
    for (size_t i = 0; i < n * points.columns; i++)
        points.values[i] = tt_in_scales(cloud->points.values[i] * cloud->unit, features->scale);
    size_t pivot = outermost_point(points, centre);
    for (double residual = 1; residual > RESIDUAL_TOLERANCE && factors->count < n;) {
        const double *factor = tt_append(factors, n * sizeof(double));
        if (!factor)
            return TOPOTIP_NO_MEMORY;
        fill_factor(points, pivot, tt_view(factors->items, factors->count, n));
        if (features->anchor_count < TT_ANCHORS)
            features->anchors[features->anchor_count++] = pivot;
        residual = 1;
        pivot = 0;
        for (size_t i = 0; i < n; i++) {
            captured[i] += tt_square(factor[i]);
            residual -= captured[i] / (double)n;
            pivot = captured[i] < captured[pivot] ? i : pivot;
        }
    }
    return TOPOTIP_OK;
}

static void centre_factors(tt_matrix factors, double *means) {
    for (size_t k = 0; k < factors.rows; k++)
        tt_centre_columns(tt_view(tt_row(factors, k), factors.columns, 1), &means[k]);
}

/* Rotates the factors to their principal axes, which leaves the fewest modes for an error. */
static topotip_status compress(tt_matrix factors, double least_eigenvalue, tt_arena *scratch,
                               tt_arena *arena, tt_features *features) {
    const size_t count = factors.rows, n = factors.columns;
    double *means = TT_NEW(scratch, double, count), *eigenvalues = TT_NEW(scratch, double, count);
    const tt_matrix axes = tt_new_matrix(scratch, count, count);
    if (scratch->failed)
        return TOPOTIP_NO_MEMORY;
    centre_factors(factors, means);
    tt_product(1 / (double)n, factors, tt_transposed(factors), axes);
    TT_TRY(tt_eigen(axes, true, eigenvalues));
    while (features->rank < count && eigenvalues[count - 1 - features->rank] > least_eigenvalue)
        features->rank++;

    features->all = tt_new_matrix(arena, n, 1 + features->rank + features->cycles);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    const tt_matrix kept = tt_view(tt_row(axes, count - features->rank), features->rank, count);
    const tt_matrix centrality = tt_centrality(features->all);
    tt_product(1, tt_transposed(factors), tt_transposed(kept), tt_modes(features, features->all));
    tt_product(1, tt_transposed(factors), tt_view(means, count, 1), centrality);
    features->mean = tt_dot(means, means, count);
    features->energy = tt_dot(eigenvalues, eigenvalues, count);
    for (size_t i = 0; i < n; i++)
        features->energy += 2 * tt_square(*tt_row(centrality, i)) / (double)n;
    return TOPOTIP_OK;
}

static void copy_incidence(tt_features *features) {
    const tt_matrix from = tt_network_of(features->network)->incidence;
    const tt_matrix to = tt_incidence(features, features->all);
    for (size_t i = 0; i < from.rows; i++)
        memcpy(tt_row(to, i), tt_row(from, i), from.columns * sizeof(double));
    tt_centre_columns(to, features->incidence_means);
    features->incidence_energy =
        tt_dot(from.values, from.values, from.rows * from.columns) / (double)from.rows;
}

topotip_status tt_extract_features(const topotip_network *network, double scale, double eps_points,
                                   tt_arena *arena, tt_features *features) {
    *features = (tt_features){.network = network, .scale = scale, .cycles = network->bar_count};
    features->incidence_means = TT_NEW(arena, double, network->bar_count);
    tt_arena scratch = {0};
    tt_list factors = {0};
    topotip_status status = factor_kernel(features, &scratch, &factors);
    if (status == TOPOTIP_OK)
        status = compress(tt_view(factors.items, factors.count, network->cloud.count),
                          fmin(LEAST_EIGENVALUE, LEAST_EIGENVALUE_PER_EPS * eps_points), &scratch,
                          arena, features);
    if (status == TOPOTIP_OK)
        copy_incidence(features);
    free(factors.items);
    tt_release(scratch);
    return status;
}
