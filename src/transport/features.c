#include "transport/features.h"

#include <stdlib.h>
#include <string.h>

#include "base/budget.h"
#include "base/error.h"
#include "base/work.h"
#include "transport/cholesky.h"
#include "transport/factors.h"

/* Modes are dropped below min(MIN_EIGENVALUE, MIN_EIGENVALUE_PER_EPS eps_points), with eps_points
 * taken as at least MIN_EPS. They are too small to move a coupling, or to change its value. */
static const double MIN_EIGENVALUE = 1e-6, MIN_EIGENVALUE_PER_EPS = 1e-3, MIN_EPS = 1e-6;

/* As multiples of eps_points, or of the usual one if less: a tail may begin at any eigenvalue under
 * the first, and takes in all under the second. In trials from 3 to 1,000 dimensions, that left the
 * objective within 1e-5 of that with every mode. */
static const double HIGHEST_TAIL = 0.15, LOWEST_TAIL = 0.01;

/* Farthest-point sampling, from the point of the largest absolute centrality. */
static topotip_status spread_anchors(tt_features *features, tt_arena *scratch) {
    const size_t n = features->all.rows;
    double *remoteness = TT_NEW(scratch, double, n), *squares = TT_NEW(scratch, double, n);
    if (scratch->failed)
        return TOPOTIP_NO_MEMORY;
    for (size_t i = 0; i < n; i++)
        remoteness[i] = tt_in_scales(fabs(*tt_row(features->all, i)), 1);
    while (features->anchor_count < tt_min(n, TT_ANCHORS)) {
        size_t anchor = 0;
        for (size_t i = 1; i < n; i++)
            if (remoteness[i] > remoteness[anchor])
                anchor = i;
        tt_kernel_squares(&features->kernel, anchor, squares);
        for (size_t i = 0; i < n; i++)
            remoteness[i] = fmin(squares[i], features->anchor_count > 0 ? remoteness[i] : INFINITY);
        features->anchors[features->anchor_count++] = anchor;
    }
    return TOPOTIP_OK;
}

tt_workload tt_comparison_of(const topotip_network *network, const topotip_settings *settings) {
    tt_workload work = tt_network_workload(network->cloud, TT_COMPARISON, settings);
    work.cycles = network->bar_count;
    return work;
}

/* What the routes to a kernel's modes share. */
typedef struct factoring {
    const topotip_settings *settings;
    double least;     /* eigenvalue that matters */
    size_t most_rank; /* that fits in memory */
    tt_arena *scratch, *arena;
} factoring;

/* Leaves the features unfilled where the rank is so high that the leading modes are cheaper: r
 * factors cost N r^2, and each of those modes N^2. */
static topotip_status try_cholesky(const factoring *job, tt_features *features) {
    const tt_matrix points = features->kernel.space.points;
    const size_t leading = tt_leading_modes(job->settings);
    const size_t worthwhile = tt_min((size_t)sqrt((double)leading * (double)points.rows),
                                     TT_MOST_RANK_PER_LEADING * leading);
    const tt_cholesky_limits limits = {.most = tt_min(worthwhile, job->most_rank),
                                       .gives_up_from = leading,
                                       .cancel = job->settings->cancel};
    tt_cholesky cholesky;
    topotip_status status = tt_run_cholesky(points, features->masses, limits, &cholesky);
    if (status == TOPOTIP_OK && cholesky.complete)
        status = tt_adopt_cholesky(&cholesky, job->least, job->scratch, job->arena, features);
    free(cholesky.factors.values);
    return status;
}

static double weakest_of(const tt_subspace *subspace, size_t count) {
    size_t low = 0, high = subspace->rotation.rows - 1; /* the strongest are at the two ends */
    const double *eigenvalues = subspace->eigenvalues;
    for (size_t passed = 1; passed < count; passed++)
        if (-eigenvalues[low] > eigenvalues[high])
            low++;
        else
            high--;
    return fmax(-eigenvalues[low], eigenvalues[high]);
}

/* Leaves the features unfilled where more modes are needed, and allowed. */
static topotip_status try_subspace(const factoring *job, size_t count, tt_features *features) {
    const double eps = fmin(job->settings->eps_points, TT_USUAL_EPS);
    const bool is_last = 4 * count > TT_MOST_RANK_PER_LEADING * tt_leading_modes(job->settings);
    tt_arena scratch = {0};
    tt_subspace subspace;
    topotip_status status =
        tt_find_subspace(&features->kernel, count, tt_network_of(features->network)->incidence,
                         job->settings, &scratch, &subspace);
    if (status == TOPOTIP_OK && (is_last || weakest_of(&subspace, count) < HIGHEST_TAIL * eps))
        status = tt_adopt_subspace(&subspace, LOWEST_TAIL * eps, job->arena, features);
    tt_release(scratch);
    return status;
}

/* Twice as many leading modes are sought until they are enough, or until all are cheaper. */
static topotip_status factor_by_eigenvalues(const factoring *job, tt_features *features) {
    const size_t n = features->network->cloud.count;
    for (size_t count = tt_leading_modes(job->settings); !features->all.values; count *= 2) {
        const bool takes_all = 2 * (count + features->cycles) >= n;
        if ((takes_all ? n : count + features->cycles) > job->most_rank)
            return TOPOTIP_TOO_LARGE;
        TT_TRY(takes_all ? tt_factor_dense(job->least, job->settings->cancel, job->scratch,
                                           job->arena, features)
                         : try_subspace(job, count, features));
    }
    return TOPOTIP_OK;
}

static topotip_status factor(tt_features *features, const topotip_settings *settings,
                             tt_arena *scratch, tt_arena *arena) {
    const tt_workload work = tt_comparison_of(features->network, settings);
    const factoring job = {
        .settings = settings,
        .least = fmin(MIN_EIGENVALUE, MIN_EIGENVALUE_PER_EPS * fmax(settings->eps_points, MIN_EPS)),
        .most_rank = tt_most_rank(work),
        .scratch = scratch,
        .arena = arena};
    if (tt_has_rank_of_coordinates(&work))
        TT_TRY(tt_factor_squares(job.least, scratch, arena, features));
    else if (settings->kernel == TOPOTIP_KERNEL_GAUSSIAN && !work.is_distances)
        TT_TRY(try_cholesky(&job, features));
    TT_TRY(factor_by_eigenvalues(&job, features));
    return features->anchor_count > 0 ? TOPOTIP_OK : spread_anchors(features, scratch);
}

/* An eigenvector's sign is an accident of the points' order. Making its skewness positive gives
 * like clouds like modes. */
static void orient_modes(const tt_features *features) {
    const tt_matrix modes = tt_modes(features, features->all);
    for (size_t k = 0; k < modes.columns; k++) {
        double skewness = 0;
        for (size_t i = 0; i < modes.rows; i++)
            skewness += features->masses[i] * tt_square(tt_row(modes, i)[k]) * tt_row(modes, i)[k];
        for (size_t i = 0; skewness < 0 && i < modes.rows; i++)
            tt_row(modes, i)[k] *= -1;
    }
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
    features->kernel =
        tt_kernel_of(&tt_network_of(network)->sorted, settings->kernel, scale, arena);
    features->masses = features->kernel.masses;
    features->incidence_means = TT_NEW(arena, double, network->bar_count);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    tt_arena scratch = {0};
    const topotip_status status = factor(features, settings, &scratch, arena);
    if (status == TOPOTIP_OK) {
        orient_modes(features);
        copy_incidence(features);
    }
    tt_release(scratch);
    return status;
}
