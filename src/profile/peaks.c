/* The persistence of a kernel density estimate on a graph of neighbours, as in ToMATo (Chazal,
 * Guibas, Oudot and Skraba, 2013). Points enter from the densest down, and where two peaks meet the
 * lower one ends. Its terms are:
 *   - the square root of its height less that of the saddle, in points. A count's root has the same
 *     noise at any height;
 *   - the root of the log of how many kernels the cloud fills, since peaks of noise grow so;
 *   - 1 / the cloud's dimension at that scale, since on a curve any dip separates two peaks. */
#include "profile/peaks.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/simd.h"
#include "base/union_find.h"
#include "profile/autocorrelation.h"
#include "profile/graph.h"

/* The widest kernel's radius, in sizes: the one that best separates two equal groups. Each next
 * radius is smaller by sqrt(2), down to one that separates about a hundred groups in the plane. */
static const double WIDEST = 0.64;

/* A larger cloud takes part through evenly spaced rows, and counts as no more points. Otherwise any
 * ripple of density would be a cluster, given enough of them. */
enum { MAX_POINTS = 500 };

/* A kernel must span this many of the shortest distance, or each pixel would be a peak. */
static const double MIN_SPAN = 1.5;

/* The first term's noise. A peak that rises less is none, whatever the other terms say. */
static const double MIN_RISE = 0.4;

enum { RADII = TT_SCALES + 1 }; /* one more, to see how the last scale's density falls off */

#define NO_POINT UINT32_MAX

typedef struct density_estimate {
    tt_space space;
    size_t count;
    double points; /* the sum of the masses */
    double dependence;
    size_t visit_count, *visits;   /* of a trajectory: its points in order of time */
    double *workspace;             /* a value per visit, and two per point */
    double *masses, *own_masses;   /* in points: each place's, and that of one of its draws */
    double inverse_squares[RADII]; /* of the kernels' radii */
    tt_matrix densities; /* per radius and point: the others' mass, by a biweight kernel */
    double mean_densities[RADII];
    tt_neighbour_graph graph;
} density_estimate;

/* `rows` are the sample's points that take part. */
static void list_visits(const tt_sample *sample, const size_t *rows, tt_arena *arena,
                        density_estimate *kde) {
    size_t *numbers = TT_NEW(arena, size_t, sample->count); /* from 1; 0 for a point left out */
    kde->visits = TT_NEW(arena, size_t, sample->row_count);
    kde->workspace = TT_NEW(arena, double, sample->row_count + 2 * (kde->count + TT_LANES));
    if (arena->failed)
        return;
    for (size_t i = 0; i < kde->count; i++)
        numbers[rows[i]] = i + 1;
    for (size_t row = 0; row < sample->row_count; row++)
        if (numbers[sample->point_of_row[row]] > 0)
            kde->visits[kde->visit_count++] = numbers[sample->point_of_row[row]] - 1;
}

static topotip_status take_points(const tt_sample *sample, tt_peak_search search, tt_arena *arena,
                                  density_estimate *kde) {
    const size_t n = tt_min(sample->count, MAX_POINTS);
    const tt_space all = search.plane.values ? (tt_space){.points = search.plane} : sample->space;
    *kde = (density_estimate){.space = {.is_distances = all.is_distances, .lattice = all.lattice},
                              .count = n,
                              .points = fmin(tt_effective_points(sample), MAX_POINTS),
                              .dependence = search.dependence};
    size_t *rows = TT_NEW(arena, size_t, n);
    kde->space.points = tt_new_matrix(arena, n, all.is_distances ? n : all.points.columns);
    kde->masses = TT_NEW(arena, double, n + TT_LANES);
    kde->own_masses = TT_NEW(arena, double, n);
    kde->densities = tt_new_matrix(arena, RADII, n);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    double total = 0;
    for (size_t i = 0; i < n; i++) {
        rows[i] = i * sample->count / n;
        total += sample->masses[rows[i]];
    }
    for (size_t i = 0; i < n && total > 0; i++) {
        kde->masses[i] = sample->masses[rows[i]] / total * kde->points;
        kde->own_masses[i] = kde->masses[i] / sample->draws[rows[i]];
    }
    for (size_t r = 0; r < RADII; r++)
        kde->inverse_squares[r] = ldexp(1, (int)r) / tt_square(WIDEST * search.size);
    tt_gather_rows(all.points, all.is_distances, rows, kde->space.points);
    tt_transpose_points(&kde->space, arena);
    if (sample->is_trajectory)
        list_visits(sample, rows, arena, kde);
    return arena->failed ? TOPOTIP_NO_MEMORY : TOPOTIP_OK;
}

/* `squares` is padded to whole lanes, as the masses are. */
TT_CLONED static void estimate_densities(density_estimate *kde, double *squares) {
    for (size_t i = 0; i < kde->count; i++) {
        tt_squared_distances_from(&kde->space, i, 0, kde->count, squares);
        tt_lanes sums[RADII] = {0};
        for (size_t j = 0; j < kde->count; j += TT_LANES)
            for (size_t r = 0; r < RADII; r++) {
                const tt_lanes height =
                    TT_POSITIVE_PART(1 - TT_LANES_AT(squares + j) * kde->inverse_squares[r]);
                sums[r] += height * height * TT_LANES_AT(kde->masses + j);
            }
        for (size_t r = 0; r < RADII; r++) {
            const double density = TT_SUM_OF(sums[r]) - kde->own_masses[i];
            tt_row(kde->densities, r)[i] = density > 0 ? density : 0;
            kde->mean_densities[r] += density * kde->masses[i] / kde->points;
        }
    }
}

static double kernel(const density_estimate *kde, size_t scale, double square) {
    return tt_square(fmax(1 - square * kde->inverse_squares[scale], 0));
}

/* The variance inflation of one peak's rise, from the time series of each visit's part in it. A
 * trajectory that lingers once has a large one. One that returns at each step, as after a period
 * doubling, has none, however slowly the cloud's size changes. */
static double dependence_of_rise(const density_estimate *kde, size_t scale, size_t peak,
                                 size_t saddle) {
    double *to_peak = kde->workspace, *to_saddle = to_peak + kde->count + TT_LANES;
    double *shares = to_saddle + kde->count + TT_LANES, mean = 0;
    tt_squared_distances_from(&kde->space, peak, 0, kde->count, to_peak);
    if (saddle != NO_POINT)
        tt_squared_distances_from(&kde->space, saddle, 0, kde->count, to_saddle);
    for (size_t i = 0; i < kde->visit_count; i++) {
        shares[i] = kernel(kde, scale, to_peak[kde->visits[i]]) -
                    (saddle != NO_POINT ? kernel(kde, scale, to_saddle[kde->visits[i]]) : 0);
        mean += shares[i] / (double)kde->visit_count;
    }
    for (size_t i = 0; i < kde->visit_count; i++)
        shares[i] -= mean;
    return fmin(tt_variance_inflation(shares, kde->visit_count), kde->dependence);
}

/* (sqrt(peak + 1) - sqrt(saddle + 1)) / sqrt(variance inflation). The 1 stabilises small counts. */
static double rise_of(const density_estimate *kde, size_t scale, size_t peak, size_t saddle) {
    const double *densities = tt_row(kde->densities, scale);
    const double at_saddle = saddle == NO_POINT ? 0 : densities[saddle];
    const double rise = sqrt(densities[peak] + 1) - sqrt(at_saddle + 1);
    const bool may_count = kde->dependence > 1 && rise >= TT_SMALLEST_CLUSTER;
    return rise / sqrt(may_count ? dependence_of_rise(kde, scale, peak, saddle) : kde->dependence);
}

/* A peak that empty space separates from the rest has NO_POINT for its saddle. */
static bool add_peak(const density_estimate *kde, size_t scale, size_t mode, size_t saddle,
                     tt_list *peaks) {
    const double mean = kde->mean_densities[scale] + 1, finer = kde->mean_densities[scale + 1] + 1;
    const double dimension = fmax(2 * log2(mean / finer), 1);
    const double kernels = fmax(kde->points / mean, 1);
    const double rise = rise_of(kde, scale, mode, saddle);
    if (rise < MIN_RISE)
        return true;
    tt_peak *peak = TT_APPEND(peaks, tt_peak);
    if (peak)
        *peak = (tt_peak){scale, {{rise, sqrt(log(kernels)), 1 / dimension}}};
    return peak != NULL;
}

/* Joins a point to the denser ones within the kernel's radius. `parents` is a union-find forest
 * whose roots are peaks, with NO_POINT for a point that has not been added yet. */
static bool add_point(const density_estimate *kde, size_t scale, uint32_t point, uint32_t *parents,
                      tt_list *peaks) {
    const double *densities = tt_row(kde->densities, scale);
    uint32_t own = point;
    parents[point] = point;
    for (size_t i = kde->graph.starts[point]; i < kde->graph.starts[point + 1]; i++) {
        const tt_keyed_point link = kde->graph.links[i];
        if (parents[link.row] == NO_POINT || link.key * kde->inverse_squares[scale] > 1)
            continue;
        const uint32_t other = tt_find_root(parents, (uint32_t)link.row);
        if (other == own)
            continue;
        uint32_t lower = other;
        if (densities[other] >= densities[own]) {
            lower = own;
            own = other;
        }
        parents[lower] = own;
        if (lower == point) /* not a peak, but only the point itself */
            continue;
        if (!add_peak(kde, scale, lower, point, peaks))
            return false;
    }
    return true;
}

static bool merge_peaks(const density_estimate *kde, size_t scale, tt_keyed_point *order,
                        uint32_t *parents, tt_list *peaks) {
    const double *densities = tt_row(kde->densities, scale);
    for (size_t i = 0; i < kde->count; i++) {
        order[i] = (tt_keyed_point){-densities[i], i};
        parents[i] = NO_POINT;
    }
    qsort(order, kde->count, sizeof *order, tt_by_key);
    for (size_t i = 0; i < kde->count; i++)
        if (!add_point(kde, scale, (uint32_t)order[i].row, parents, peaks))
            return false;
    const size_t highest = tt_find_root(parents, (uint32_t)order[0].row);
    for (size_t i = 0; i < kde->count; i++) {
        const bool is_isolated_peak = parents[i] == i && i != highest && densities[i] > 0;
        if (!is_isolated_peak)
            continue;
        if (!add_peak(kde, scale, i, NO_POINT, peaks))
            return false;
    }
    return true;
}

static topotip_status search_scales(const tt_sample *sample, tt_peak_search search, tt_arena *arena,
                                    tt_list *peaks) {
    density_estimate kde;
    TT_TRY(take_points(sample, search, arena, &kde));
    const bool same_points = kde.count == sample->count && !search.plane.values;
    TT_TRY(tt_build_neighbour_graph(&kde.space, same_points ? sample->neighbours : NULL, arena,
                                    &kde.graph));
    double *squares = TT_NEW(arena, double, kde.count + TT_LANES);
    tt_keyed_point *order = TT_NEW(arena, tt_keyed_point, kde.count);
    uint32_t *parents = TT_NEW(arena, uint32_t, kde.count);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    estimate_densities(&kde, squares);
    for (size_t scale = 0; scale < TT_SCALES; scale++) {
        if (sample->count > TT_FEW_PLACES &&
            tt_square(MIN_SPAN) * kde.graph.shortest * kde.inverse_squares[scale] > 1)
            break;
        if (!merge_peaks(&kde, scale, order, parents, peaks))
            return TOPOTIP_NO_MEMORY;
    }
    return TOPOTIP_OK;
}

topotip_status tt_find_peaks(const tt_sample *sample, tt_peak_search search, tt_list *peaks) {
    tt_arena arena = {0};
    const topotip_status status = search_scales(sample, search, &arena, peaks);
    tt_release(arena);
    return status;
}
