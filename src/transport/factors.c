#include "transport/factors.h"

#include <string.h>

#include "base/error.h"
#include "base/work.h"

/* Keeps the eigenvalues past `least`, and moves their rows of `vectors` to the front. */
static topotip_status keep_modes(tt_matrix vectors, double *eigenvalues, double least,
                                 tt_arena *arena, tt_features *features) {
    features->energy = tt_dot(eigenvalues, eigenvalues, vectors.rows);
    features->eigenvalues = TT_NEW(arena, double, vectors.rows);
    for (size_t k = 0; k < vectors.rows && !arena->failed; k++)
        if (fabs(eigenvalues[k]) > least) {
            memmove(tt_row(vectors, features->rank), tt_row(vectors, k),
                    vectors.columns * sizeof(double));
            features->eigenvalues[features->rank++] = eigenvalues[k];
        }
    features->all =
        tt_new_matrix(arena, features->network->cloud.count, 1 + features->rank + features->cycles);
    return arena->failed ? TOPOTIP_NO_MEMORY : TOPOTIP_OK;
}

/* The centrality column holds the means of the kernel's rows. This centres it, and moves its mean
 * to features->mean. */
static void split_off_mean(tt_features *features) {
    const tt_matrix centrality = tt_centrality(features->all);
    double mean;
    tt_centre_by_mass(centrality, features->masses, &mean);
    features->mean += mean;
    for (size_t i = 0; i < centrality.rows; i++)
        features->energy += 2 * features->masses[i] * tt_square(*tt_row(centrality, i));
}

/* Centres the factors (any number x points) and rotates them to their principal axes, which leaves
 * the fewest modes for an error. */
static topotip_status compress(tt_matrix factors, double least, double *means, tt_arena *scratch,
                               tt_arena *arena, tt_features *features) {
    const size_t count = factors.rows, n = factors.columns;
    double *eigenvalues = TT_NEW(scratch, double, count);
    const tt_matrix axes = tt_new_matrix(scratch, count, count),
                    weighted = tt_new_matrix(scratch, count, n);
    if (scratch->failed)
        return TOPOTIP_NO_MEMORY;
    for (size_t k = 0; k < count; k++) {
        tt_centre_by_mass(tt_view(tt_row(factors, k), n, 1), features->masses,
                          means ? &means[k] : NULL);
        for (size_t i = 0; i < n; i++)
            tt_row(weighted, k)[i] = features->masses[i] * tt_row(factors, k)[i];
    }
    tt_product(1, weighted, tt_transposed(factors), axes);
    TT_TRY(tt_eigen(axes, true, eigenvalues));
    TT_TRY(keep_modes(axes, eigenvalues, least, arena, features));
    tt_product(1, tt_transposed(factors),
               tt_transposed(tt_view(axes.values, features->rank, count)),
               tt_modes(features, features->all));
    return TOPOTIP_OK;
}

topotip_status tt_adopt_cholesky(const tt_cholesky *cholesky, double least, tt_arena *scratch,
                                 tt_arena *arena, tt_features *features) {
    const tt_matrix factors = cholesky->factors;
    features->anchor_count = tt_min(factors.rows, TT_ANCHORS);
    memcpy(features->anchors, cholesky->pivots, sizeof cholesky->pivots);
    double *means = TT_NEW(scratch, double, factors.rows);
    TT_TRY(compress(factors, least, means, scratch, arena, features));
    tt_product(1, tt_transposed(factors), tt_view(means, factors.rows, 1),
               tt_centrality(features->all));
    features->mean = tt_dot(means, means, factors.rows);
    split_off_mean(features);
    return TOPOTIP_OK;
}

/* From unit eigenvectors of the kernel scaled by the roots of the masses, and its rows' means. */
static void scale_eigenvectors(const double *means, tt_features *features) {
    const tt_matrix modes = tt_modes(features, features->all);
    for (size_t i = 0; i < modes.rows; i++) {
        *tt_row(features->all, i) = means[i];
        for (size_t k = 0; k < modes.columns; k++)
            tt_row(modes, i)[k] *= sqrt(fabs(features->eigenvalues[k]) / features->masses[i]);
    }
    split_off_mean(features);
}

/* `least`, or the rounding error of the ascending eigenvalues if that is more. */
static double above_rounding(double least, const double *eigenvalues, size_t count) {
    return fmax(least, 1e-14 * fmax(-eigenvalues[0], eigenvalues[count - 1]));
}

topotip_status tt_adopt_subspace(const tt_subspace *subspace, double least, tt_arena *arena,
                                 tt_features *features) {
    const tt_matrix rotation = subspace->rotation;
    TT_TRY(keep_modes(rotation, subspace->eigenvalues,
                      above_rounding(least, subspace->eigenvalues, rotation.rows), arena,
                      features));
    tt_product(1, subspace->basis, tt_transposed(tt_rows(rotation, 0, features->rank)),
               tt_modes(features, features->all));
    scale_eigenvectors(subspace->moments.means, features);
    features->energy =
        tt_dot(subspace->moments.mean_squares, features->masses, features->all.rows) -
        tt_square(features->mean);
    features->energy = fmax(features->energy, 0);
    features->has_tail = true;
    return TOPOTIP_OK;
}

/* |x - y|^2 = |x|^2 + |y|^2 - 2 x.y, so the modes are the centred coordinates, with
 * negative signs. */
topotip_status tt_factor_squares(double least, tt_arena *scratch, tt_arena *arena,
                                 tt_features *features) {
    const tt_matrix points = features->kernel.space.points; /* centring changes no distance */
    const tt_matrix factors = tt_new_matrix(scratch, points.columns, points.rows);
    if (scratch->failed)
        return TOPOTIP_NO_MEMORY;
    tt_centre_by_mass(points, features->masses, NULL);
    for (size_t i = 0; i < points.rows; i++)
        for (size_t k = 0; k < points.columns; k++)
            tt_row(factors, k)[i] = sqrt(2) * tt_row(points, i)[k];
    TT_TRY(compress(factors, least, NULL, scratch, arena, features));
    for (size_t k = 0; k < features->rank; k++)
        features->eigenvalues[k] *= -1;
    for (size_t i = 0; i < points.rows; i++)
        *tt_row(features->all, i) = tt_dot(tt_row(points, i), tt_row(points, i), points.columns);
    split_off_mean(features);
    features->mean *= 2; /* each end of a pair adds its squared norm */
    return TOPOTIP_OK;
}

topotip_status tt_factor_dense(double least, const volatile int *cancel, tt_arena *scratch,
                               tt_arena *arena, tt_features *features) {
    const size_t n = features->network->cloud.count;
    const double *masses = features->masses;
    const tt_matrix kernel = tt_new_matrix(scratch, n, n);
    double *means = TT_NEW(scratch, double, n), *eigenvalues = TT_NEW(scratch, double, n);
    if (scratch->failed)
        return TOPOTIP_NO_MEMORY;
    for (size_t i = 0; i < n; i++) {
        TT_TRY(tt_check_cancel(cancel));
        for (size_t j = 0; j <= i; j++)
            tt_row(kernel, i)[j] = tt_row(kernel, j)[i] = tt_kernel_entry(&features->kernel, i, j);
    }
    for (size_t i = 0; i < n; i++)
        means[i] = tt_dot(tt_row(kernel, i), masses, n);
    const double mean = tt_dot(means, masses, n);
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            tt_row(kernel, i)[j] =
                sqrt(masses[i] * masses[j]) * (tt_row(kernel, i)[j] - means[i] - means[j] + mean);
    TT_TRY(tt_eigen(kernel, true, eigenvalues));
    TT_TRY(keep_modes(kernel, eigenvalues, above_rounding(least, eigenvalues, n), arena, features));
    for (size_t i = 0; i < n; i++)
        for (size_t k = 0; k < features->rank; k++)
            tt_row(tt_modes(features, features->all), i)[k] = tt_row(kernel, k)[i];
    scale_eigenvectors(means, features);
    return TOPOTIP_OK;
}
