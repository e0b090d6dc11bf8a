#include "profile/density.h"

#include <math.h>

#include "base/error.h"
#include "base/simd.h"

/* The widest kernel's radius, in sizes: the one that best separates two equal groups. Each next
 * radius is smaller by sqrt(2), down to one that separates about a hundred groups in the plane. */
static const double WIDEST = 0.64;

/* A larger cloud takes part through evenly spaced rows, and counts as no more points. Otherwise any
 * ripple of density would be a cluster, given enough of them. */
enum { MAX_POINTS = 500 };

/* A kernel must span this many of the shortest distance, or each pixel would be a peak. */
static const double MIN_SPAN = 1.5;

static void list_visits(const tt_sample *sample, tt_arena *arena, tt_density *kde) {
    size_t *numbers = TT_NEW(arena, size_t, sample->count); /* from 1; 0 for a point left out */
    kde->visits = TT_NEW(arena, size_t, sample->row_count);
    kde->workspace = TT_NEW(arena, double, sample->row_count + 2 * (kde->count + TT_LANES));
    if (arena->failed)
        return;
    for (size_t i = 0; i < kde->count; i++)
        numbers[kde->rows[i]] = i + 1;
    for (size_t row = 0; row < sample->row_count; row++)
        if (numbers[sample->point_of_row[row]] > 0)
            kde->visits[kde->visit_count++] = numbers[sample->point_of_row[row]] - 1;
}

static topotip_status take_points(const tt_sample *sample, tt_density_view view, tt_arena *arena,
                                  tt_density *kde) {
    const size_t n = tt_min(sample->count, MAX_POINTS);
    const tt_space all = view.plane.values ? (tt_space){.points = view.plane} : sample->space;
    *kde = (tt_density){.whole = all,
                        .space = {.is_distances = all.is_distances, .lattice = all.lattice},
                        .count = n,
                        .points = fmin(tt_effective_points(sample), MAX_POINTS),
                        .dependence = view.dependence};
    size_t *rows = TT_NEW(arena, size_t, n);
    kde->rows = rows;
    kde->space.points = tt_new_matrix(arena, n, all.is_distances ? n : all.points.columns);
    kde->masses = TT_NEW(arena, double, n + TT_LANES);
    kde->own_masses = TT_NEW(arena, double, n);
    kde->densities = tt_new_matrix(arena, TT_RADII, n);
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
    for (size_t r = 0; r < TT_RADII; r++)
        kde->inverse_squares[r] = ldexp(1, (int)r) / tt_square(WIDEST * view.size);
    tt_gather_rows(all.points, all.is_distances, rows, kde->space.points);
    tt_transpose_points(&kde->space, arena);
    if (sample->is_trajectory)
        list_visits(sample, arena, kde);
    return arena->failed ? TOPOTIP_NO_MEMORY : TOPOTIP_OK;
}

/* `squares` is padded to whole lanes, as the masses are. */
TT_CLONED static void estimate_densities(tt_density *kde, double *squares) {
    for (size_t i = 0; i < kde->count; i++) {
        tt_squared_distances_from(&kde->space, i, 0, kde->count, squares);
        tt_lanes sums[TT_RADII] = {0};
        for (size_t j = 0; j < kde->count; j += TT_LANES)
            for (size_t r = 0; r < TT_RADII; r++) {
                const tt_lanes height =
                    TT_POSITIVE_PART(1 - TT_LANES_AT(squares + j) * kde->inverse_squares[r]);
                sums[r] += height * height * TT_LANES_AT(kde->masses + j);
            }
        for (size_t r = 0; r < TT_RADII; r++) {
            const double density = TT_SUM_OF(sums[r]) - kde->own_masses[i];
            tt_row(kde->densities, r)[i] = density > 0 ? density : 0;
            kde->mean_densities[r] += density * kde->masses[i] / kde->points;
        }
    }
}

topotip_status tt_estimate_density(const tt_sample *sample, tt_density_view view, tt_arena *arena,
                                   tt_density *kde) {
    TT_TRY(take_points(sample, view, arena, kde));
    const bool same_points = kde->count == sample->count && !view.plane.values;
    TT_TRY(tt_build_neighbour_graph(&kde->space, same_points ? sample->neighbours : NULL, arena,
                                    &kde->graph));
    double *squares = TT_NEW(arena, double, kde->count + TT_LANES);
    if (!squares)
        return TOPOTIP_NO_MEMORY;
    estimate_densities(kde, squares);
    const double least_square =
        sample->count > TT_FEW_PLACES ? tt_square(MIN_SPAN) * kde->graph.shortest : 0;
    while (kde->scale_count < TT_SCALES &&
           !(least_square * kde->inverse_squares[kde->scale_count] > 1))
        kde->scale_count++;
    return TOPOTIP_OK;
}
