#include "transport/subspace.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/random.h"
#include "cloud/kd_tree.h"

/* Each point's mean squared distance from the others, less a constant. `workspace` has a value per
 * point and per coordinate. */
static void key_by_eccentricity(const tt_kernel *kernel, double *workspace, tt_keyed_point *keyed) {
    const tt_matrix points = kernel->space.points;
    if (!kernel->space.is_distances)
        tt_product(1, tt_view((double *)kernel->masses, 1, points.rows), points,
                   tt_view(workspace, 1, points.columns));
    for (size_t i = 0; i < points.rows; i++) {
        keyed[i].row = i;
        if (kernel->space.is_distances) {
            tt_kernel_squares(kernel, i, workspace);
            keyed[i].key = tt_dot(workspace, kernel->masses, points.rows);
        } else {
            keyed[i].key = tt_squared_distance(tt_row(points, i), workspace, points.columns);
        }
    }
}

/* The random numbers go to the points from the centre outwards, so no rigid motion changes them. */
static topotip_status draw_probes(const tt_kernel *kernel, tt_arena *arena, tt_matrix probes) {
    double *workspace = TT_NEW(arena, double, tt_max(probes.rows, kernel->space.points.columns));
    tt_keyed_point *keyed = TT_NEW(arena, tt_keyed_point, probes.rows);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    key_by_eccentricity(kernel, workspace, keyed);
    qsort(keyed, probes.rows, sizeof *keyed, tt_by_key);
    tt_random random = tt_random_stream(0, 0);
    for (size_t i = 0; i < probes.rows; i++)
        for (size_t k = 0; k < probes.columns; k++)
            tt_row(probes, keyed[i].row)[k] = tt_random_below(&random, 2) == 0 ? -1 : 1;
    return TOPOTIP_OK;
}

static void scale_by_root_masses(const tt_kernel *kernel, tt_matrix from, tt_matrix to) {
    for (size_t i = 0; i < from.rows; i++) {
        const double root = sqrt(kernel->masses[i]);
        for (size_t k = 0; k < from.columns; k++)
            tt_row(to, i)[k] = root * tt_row(from, i)[k];
    }
}

static topotip_status apply_kernel(const tt_kernel *kernel, tt_matrix vectors,
                                   const topotip_settings *settings, tt_matrix images,
                                   const tt_row_moments *moments) {
    scale_by_root_masses(kernel, vectors, images);
    TT_TRY(tt_centred_product(kernel, images, settings, images, moments));
    scale_by_root_masses(kernel, images, images);
    return TOPOTIP_OK;
}

/* The kernel is applied twice with no QR between, which loses only modes under 1e-8 of the
 * largest. */
static topotip_status find_basis(const tt_kernel *kernel, tt_matrix incidence,
                                 const topotip_settings *settings, tt_arena *arena,
                                 const tt_subspace *subspace) {
    const tt_matrix basis = subspace->basis,
                    probes = tt_columns(basis, 0, basis.columns - incidence.columns),
                    cycles = tt_columns(basis, probes.columns, incidence.columns);
    TT_TRY(draw_probes(kernel, arena, probes));
    TT_TRY(apply_kernel(kernel, probes, settings, probes, &subspace->moments));
    TT_TRY(apply_kernel(kernel, probes, settings, probes, NULL));
    for (size_t i = 0; i < cycles.rows; i++)
        memcpy(tt_row(cycles, i), tt_row(incidence, i), cycles.columns * sizeof(double));
    tt_centre_by_mass(cycles, kernel->masses, NULL);
    scale_by_root_masses(kernel, cycles, cycles);
    return tt_orthonormalise(basis);
}

topotip_status tt_find_subspace(const tt_kernel *kernel, size_t count, tt_matrix incidence,
                                const topotip_settings *settings, tt_arena *arena,
                                tt_subspace *subspace) {
    const size_t n = incidence.rows, dimension = count + incidence.columns;
    subspace->basis = tt_new_matrix(arena, n, dimension);
    subspace->rotation = tt_new_matrix(arena, dimension, dimension);
    subspace->eigenvalues = TT_NEW(arena, double, dimension);
    subspace->moments.means = TT_NEW(arena, double, n);
    subspace->moments.mean_squares = TT_NEW(arena, double, n);
    const tt_matrix images = tt_new_matrix(arena, n, dimension);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    TT_TRY(find_basis(kernel, incidence, settings, arena, subspace));
    TT_TRY(apply_kernel(kernel, subspace->basis, settings, images, NULL));
    tt_product(1, tt_transposed(subspace->basis), images, subspace->rotation);
    return tt_eigen(subspace->rotation, true, subspace->eigenvalues);
}
