#include "profile/sample.h"

#include <math.h>

#include "base/error.h"
#include "base/work.h"
#include "homology/vertices.h"
#include "profile/strays.h"

/* Drawing rows with replacement hardly ever repeats one five times as often as the average. A point
 * with more copies is therefore an atom of the distribution, and each copy is an observation. */
static const double ATOM_RATIO = 5;

/* Enough to average over, and few enough to be local among 25 points. */
enum { DIMENSION_NEIGHBOURS = 8 };

/* Ties among distances make the estimate run away, and no cloud of a usual size shows more. */
static const double MAX_DIMENSIONS = 20;

void tt_pick_nearest(const double *squares, size_t all, size_t point, size_t count,
                     tt_keyed_point *nearest) {
    for (size_t k = 0; k < count; k++)
        nearest[k] = (tt_keyed_point){INFINITY, point};
    /* Points are sorted, so going outwards from this one finds the near ones early. */
    for (size_t reach = 1; count > 0 && reach < tt_max(point + 1, all - point); reach++) {
        const size_t candidates[] = {reach <= point ? point - reach : all, point + reach};
        for (size_t side = 0; side < 2; side++) {
            const size_t other = candidates[side];
            if (other >= all || squares[other] >= nearest[count - 1].key)
                continue;
            size_t place = count - 1;
            for (; place > 0 && nearest[place - 1].key > squares[other]; place--)
                nearest[place] = nearest[place - 1];
            nearest[place] = (tt_keyed_point){squares[other], other};
        }
    }
}

/* On a grid, several pairs share the least distance. Otherwise only one pair does. */
static bool lies_on_a_grid(const tt_sample *sample) {
    double least = INFINITY;
    for (size_t i = 0; i < sample->count; i++)
        least = fmin(least, tt_neighbours_of(sample, i)->key);
    size_t closest = 0;
    for (size_t i = 0; i < sample->count; i++)
        if (tt_neighbours_of(sample, i)->key <= least * (1 + 1e-6))
            closest++;
    return closest > 2;
}

static void count_draws(tt_sample *sample) {
    const bool few = sample->count <= TT_FEW_PLACES, rounded = few || lies_on_a_grid(sample);
    const double usual = (double)sample->row_count / (double)sample->count;
    double repeats = few ? 1 : INFINITY; /* how often the whole list of rows is repeated */
    for (size_t i = 0; i < sample->count; i++)
        repeats = fmin(repeats, sample->copies[i]);
    for (size_t i = 0; i < sample->count; i++)
        sample->draws[i] =
            rounded || sample->copies[i] > ATOM_RATIO * usual ? sample->copies[i] / repeats : 1;
}

topotip_status tt_make_sample(const tt_sorted_cloud *cloud, const volatile int *cancel,
                              tt_arena *arena, tt_sample *sample) {
    tt_vertices distinct;
    TT_TRY(tt_list_vertices(cloud, TOPOTIP_TIES_GEOMETRIC, arena, &distinct));
    const size_t n = distinct.space.points.rows;
    *sample = (tt_sample){.space = distinct.space,
                          .count = n,
                          .unit = cloud->unit,
                          .row_count = cloud->count,
                          .point_of_row = distinct.vertex_of_row,
                          .neighbour_count = tt_min(n - 1, TT_NEIGHBOURS),
                          .repeated_stray = n,
                          .is_trajectory = cloud->is_trajectory,
                          .cancel = cancel};
    tt_transpose_points(&sample->space, arena);
    sample->masses = TT_NEW(arena, double, n);
    sample->copies = TT_NEW(arena, double, n);
    sample->draws = TT_NEW(arena, double, n);
    sample->is_stray = TT_NEW(arena, bool, n);
    sample->neighbours = TT_NEW(arena, tt_keyed_point, n * sample->neighbour_count);
    double *squares = TT_NEW(arena, double, n);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    for (size_t i = 0; i < cloud->count; i++) {
        const size_t point = sample->point_of_row[cloud->rows[i]];
        sample->masses[point] += cloud->masses[i];
        sample->copies[point]++;
    }
    for (size_t i = 0; i < n; i++) {
        TT_TRY(tt_check_cancel(cancel));
        tt_squared_distances_from(&sample->space, i, 0, n, squares);
        tt_pick_nearest(squares, n, i, sample->neighbour_count,
                        sample->neighbours + i * sample->neighbour_count);
    }
    count_draws(sample);
    if (n > TT_FEW_PLACES)
        tt_downweight_strays(sample, squares);
    return tt_check_cancel(cancel);
}

double tt_effective_points(const tt_sample *sample) {
    double sum = 0;
    for (size_t i = 0; i < sample->count; i++)
        sum += tt_square(sample->masses[i]) / sample->draws[i];
    return 1 / sum;
}

void tt_find_centre(const tt_sample *sample, double *centre) {
    const tt_matrix points = sample->space.points;
    /* Sums are relative to the heaviest point, so that a cloud far from the origin keeps its
     * digits. */
    size_t heaviest = 0;
    for (size_t i = 1; i < sample->count; i++)
        if (sample->masses[i] > sample->masses[heaviest])
            heaviest = i;
    const double *origin = tt_row(points, heaviest);
    for (size_t k = 0; k < points.columns; k++)
        centre[k] = 0;
    for (size_t i = 0; i < sample->count; i++)
        for (size_t k = 0; k < points.columns; k++)
            centre[k] += sample->masses[i] * (tt_row(points, i)[k] - origin[k]);
    for (size_t k = 0; k < points.columns; k++)
        centre[k] += origin[k];
}

/* Levina and Bickel's estimate: the reciprocal of the mean of log(r_k / r_j) for j < k, where r_j
 * is the distance to the jth nearest neighbour. */
double tt_local_dimension(const tt_sample *sample) {
    const size_t k = tt_min(DIMENSION_NEIGHBOURS, sample->neighbour_count);
    const double most = fmin((double)sample->space.points.columns, MAX_DIMENSIONS);
    double sum = 0;
    for (size_t i = 0; i < sample->count && k > 1; i++) {
        const tt_keyed_point *nearest = tt_neighbours_of(sample, i);
        double product = 1;
        for (size_t j = 0; j + 1 < k; j++)
            product *= nearest[k - 1].key / nearest[j].key;
        if (isfinite(product))
            sum += log(product) / (2 * (double)(k - 1));
    }
    return sum > 0 ? fmin((double)sample->count / sum, most) : most;
}
