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

/* The first term's noise. A peak that rises less is none, whatever the other terms say. */
static const double MIN_RISE = 0.4;

#define NO_POINT UINT32_MAX

static double kernel(const tt_density *kde, size_t scale, double square) {
    return tt_square(fmax(1 - square * kde->inverse_squares[scale], 0));
}

/* The variance inflation of one peak's rise, from the time series of each visit's part in it. A
 * trajectory that lingers once has a large one. One that returns at each step, as after a period
 * doubling, has none, however slowly the cloud's size changes. */
static double dependence_of_rise(const tt_density *kde, size_t scale, size_t peak, size_t saddle) {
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
static double rise_of(const tt_density *kde, size_t scale, size_t peak, size_t saddle) {
    const double *densities = tt_row(kde->densities, scale);
    const double at_saddle = saddle == NO_POINT ? 0 : densities[saddle];
    const double rise = sqrt(densities[peak] + 1) - sqrt(at_saddle + 1);
    const bool may_count = kde->dependence > 1 && rise >= TT_SMALLEST_CLUSTER;
    return rise / sqrt(may_count ? dependence_of_rise(kde, scale, peak, saddle) : kde->dependence);
}

/* A peak that empty space separates from the rest has NO_POINT for its saddle. */
static bool add_peak(const tt_density *kde, size_t scale, size_t mode, size_t saddle,
                     tt_list *peaks) {
    const double mean = kde->mean_densities[scale] + 1, finer = kde->mean_densities[scale + 1] + 1;
    const double dimension = fmax(2 * log2(mean / finer), 1);
    const double kernels = fmax(kde->points / mean, 1);
    const double rise = rise_of(kde, scale, mode, saddle);
    if (rise < MIN_RISE)
        return true;
    tt_peak *peak = TT_APPEND(peaks, tt_peak);
    if (peak)
        *peak = (tt_peak){
            .scale = scale, .mode = mode, .candidate = {{rise, sqrt(log(kernels)), 1 / dimension}}};
    return peak != NULL;
}

/* Joins a point to the denser ones within the kernel's radius. `parents` is a union-find forest
 * whose roots are peaks, with NO_POINT for a point that has not been added yet. */
static bool add_point(const tt_density *kde, size_t scale, uint32_t point, uint32_t *parents,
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

static bool merge_peaks(const tt_density *kde, size_t scale, tt_keyed_point *order,
                        uint32_t *parents, tt_list *peaks) {
    const double *densities = tt_row(kde->densities, scale);
    const size_t first_peak = peaks->count;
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
    for (size_t i = first_peak; i < peaks->count; i++)
        ((tt_peak *)peaks->items)[i].highest = highest;
    return true;
}

topotip_status tt_find_peaks(const tt_density *kde, tt_arena *arena, tt_list *peaks) {
    tt_keyed_point *order = TT_NEW(arena, tt_keyed_point, kde->count);
    uint32_t *parents = TT_NEW(arena, uint32_t, kde->count);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    for (size_t scale = 0; scale < kde->scale_count; scale++)
        if (!merge_peaks(kde, scale, order, parents, peaks))
            return TOPOTIP_NO_MEMORY;
    return TOPOTIP_OK;
}
