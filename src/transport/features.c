#include "transport/features.h"

#include <string.h>

#include "base/budget.h"
#include "base/error.h"
#include "base/work.h"
#include "transport/factors.h"

/* Modes are dropped below min(MIN_EIGENVALUE, MIN_EIGENVALUE_PER_EPS eps_points), with eps_points
 * taken as at least MIN_EPS. They are too small to move a coupling. */
static const double MIN_EIGENVALUE = 1e-6, MIN_EIGENVALUE_PER_EPS = 1e-3, MIN_EPS = 1e-6;

static const tt_sorted_cloud *cloud_of(const tt_features *features) {
    return &tt_network_of(features->network)->sorted;
}

static double distance_between(const tt_features *features, size_t a, size_t b) {
    const tt_sorted_cloud *cloud = cloud_of(features);
    return tt_in_scales(sqrt(tt_squared_between(&cloud->space, a, b)) * cloud->unit,
                        features->scale);
}

/* Farthest-point sampling, from the point of the largest absolute centrality. */
static topotip_status spread_anchors(tt_features *features, tt_arena *scratch) {
    const size_t n = features->all.rows;
    double *remoteness = TT_NEW(scratch, double, n);
    if (!remoteness)
        return TOPOTIP_NO_MEMORY;
    for (size_t i = 0; i < n; i++)
        remoteness[i] = tt_in_scales(fabs(*tt_row(features->all, i)), 1);
    while (features->anchor_count < tt_min(n, TT_ANCHORS)) {
        size_t anchor = 0;
        for (size_t i = 1; i < n; i++)
            if (remoteness[i] > remoteness[anchor])
                anchor = i;
        for (size_t i = 0; i < n; i++)
            remoteness[i] = fmin(distance_between(features, anchor, i),
                                 features->anchor_count > 0 ? remoteness[i] : INFINITY);
        features->anchors[features->anchor_count++] = anchor;
    }
    return TOPOTIP_OK;
}

static topotip_status fill_kernel(const tt_features *features, const topotip_settings *settings,
                                  tt_matrix kernel) {
    for (size_t i = 0; i < kernel.rows; i++) {
        TT_TRY(tt_check_cancel(settings->cancel));
        for (size_t j = 0; j <= i; j++)
            tt_row(kernel, i)[j] = tt_row(kernel, j)[i] =
                tt_affinity(settings->kernel, distance_between(features, i, j));
    }
    return TOPOTIP_OK;
}

tt_workload tt_comparison_of(const topotip_network *network, const topotip_settings *settings) {
    tt_workload work = tt_network_workload(network->cloud, TT_COMPARISON, settings);
    work.cycles = network->bar_count;
    return work;
}

static topotip_status factor(tt_features *features, const topotip_settings *settings,
                             tt_arena *scratch, tt_arena *arena) {
    const tt_sorted_cloud *cloud = cloud_of(features);
    const tt_matrix given = cloud->space.points;
    const double least =
        fmin(MIN_EIGENVALUE, MIN_EIGENVALUE_PER_EPS * fmax(settings->eps_points, MIN_EPS));
    const tt_workload work = tt_comparison_of(features->network, settings);
    const bool dense = tt_has_dense_kernel(&work);
    const tt_matrix values = tt_new_matrix(scratch, given.rows, dense ? given.rows : given.columns);
    if (scratch->failed)
        return TOPOTIP_NO_MEMORY;
    if (dense) {
        TT_TRY(fill_kernel(features, settings, values));
        TT_TRY(tt_factor_dense(values, least, scratch, arena, features));
        return spread_anchors(features, scratch);
    }
    for (size_t i = 0; i < given.rows * given.columns; i++)
        values.values[i] = tt_in_scales(given.values[i] * cloud->unit, features->scale);
    if (settings->kernel == TOPOTIP_KERNEL_GAUSSIAN)
        return tt_factor_gaussian(values, least, tt_most_rank(work), settings->cancel, scratch,
                                  arena, features);
    TT_TRY(tt_factor_squares(values, least, scratch, arena, features));
    return spread_anchors(features, scratch);
}

static void copy_incidence(tt_features *features) {
    const tt_matrix from = tt_network_of(features->network)->incidence;
    const tt_matrix to = tt_incidence(features, features->all);
    for (size_t i = 0; i < from.rows; i++) {
        memcpy(tt_row(to, i), tt_row(from, i), from.columns * sizeof(double));
        features->incidence_energy +=
            features->masses[i] * tt_dot(tt_row(to, i), tt_row(to, i), from.columns);
    }
    tt_centre_by_mass(to, features->masses, features->incidence_means);
}

topotip_status tt_extract_features(const topotip_network *network, double scale,
                                   const topotip_settings *settings, tt_arena *arena,
                                   tt_features *features) {
    *features = (tt_features){.network = network, .scale = scale, .cycles = network->bar_count};
    features->masses = cloud_of(features)->masses;
    features->incidence_means = TT_NEW(arena, double, network->bar_count);
    tt_arena scratch = {0};
    const topotip_status status = factor(features, settings, &scratch, arena);
    if (status == TOPOTIP_OK)
        copy_incidence(features);
    tt_release(scratch);
    return status;
}
