#include "cloud/cloud.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/sort.h"
#include "base/work.h"

/* Weights are raised to this share of the largest, since the solver takes the
 * masses' logarithms. */
static const double MIN_WEIGHT = 1e-12;

typedef struct point {
    const double *key;
    size_t key_length, row;
    double weight;
} point;

static int compare_keys(const point *a, const point *b) {
    for (size_t k = 0; k < a->key_length; k++)
        if (a->key[k] != b->key[k])
            return TT_COMPARE(a->key[k], b->key[k]);
    return 0;
}

static int in_sorted_order(const void *left, const void *right) {
    const point *a = left, *b = right;
    const int order = compare_keys(a, b);
    if (order != 0)
        return order;
    if (a->weight != b->weight)
        return TT_COMPARE(a->weight, b->weight);
    return TT_COMPARE(a->row, b->row);
}

/* At distance 0 from each other, and equally far from the rest. */
static bool are_duplicates(tt_matrix distances, size_t a, size_t b) {
    const double *x = tt_row(distances, a), *y = tt_row(distances, b);
    if (x[b] > 0)
        return false;
    for (size_t k = 0; k < distances.columns; k++)
        if (k != a && k != b && fabs(x[k] - y[k]) > 1e-9 * fabs(x[k]))
            return false;
    return true;
}

/* A point's sort key is its coordinates, or in a distance matrix the row of its first copy. */
static void list_points(topotip_cloud cloud, double *first_copies, point *points) {
    for (size_t i = 0; i < cloud.count; i++) {
        points[i] = (point){.key = tt_row(tt_points_of(cloud), i),
                            .key_length = cloud.dimension,
                            .row = i,
                            .weight = cloud.weights ? cloud.weights[i] : 1};
        if (!cloud.is_distances)
            continue;
        size_t copy = 0;
        while (copy < i && !are_duplicates(tt_points_of(cloud), i, copy))
            copy++;
        first_copies[i] = copy < i ? first_copies[copy] : (double)i;
        points[i].key = &first_copies[i];
        points[i].key_length = 1;
    }
}

static void normalise_masses(const point *points, size_t count, double *masses) {
    double largest = 0, total = 0;
    for (size_t i = 0; i < count; i++)
        largest = fmax(largest, points[i].weight);
    for (size_t i = 0; i < count; i++) {
        masses[i] = fmax(points[i].weight / largest, MIN_WEIGHT);
        total += masses[i];
    }
    for (size_t i = 0; i < count; i++)
        masses[i] /= total;
}

/* Writes how far each column reaches from its first value. */
static void measure_extents(tt_matrix points, double *extents) {
    for (size_t i = 1; i < points.rows; i++)
        for (size_t k = 0; k < points.columns; k++) {
            const double reach = fabs(tt_row(points, i)[k] - points.values[k]);
            extents[k] = reach > extents[k] ? reach : extents[k];
        }
}

/* Returns the unit: the largest power of two that is at most the cloud's extent. `extents` has a 0
 * per column. */
static double divide_by_unit(tt_matrix points, const double *box, double *extents) {
    measure_extents(points, extents);
    double extent = 0;
    for (size_t k = 0; k < points.columns; k++)
        extent = fmax(extent, extents[k]);
    for (size_t i = 0; box && i < points.columns * points.columns; i++)
        extent = fmax(extent, fabs(box[i]));
    const double unit = extent > 0 ? ldexp(1, ilogb(extent)) : 1;
    /* A constant column may be huge against the unit, so it is divided down to 0. */
    for (size_t k = 0; k < points.columns; k++)
        extents[k] = extents[k] > 0 ? unit : INFINITY;
    for (size_t i = 0; i < points.rows; i++)
        for (size_t k = 0; k < points.columns; k++)
            tt_row(points, i)[k] = tt_row(points, i)[k] / extents[k];
    return unit;
}

/* Whether a matrix can be used where it lies: it is in order, exactly symmetric, and so near to 1
 * in size that it needs no unit. */
static bool is_tidy(tt_matrix distances, const size_t *rows) {
    enum { BAND = 16 }; /* rows at a time, so that each line of the cache is fetched once */
    double largest = 0;
    for (size_t first = 0; first < distances.rows; first += BAND) {
        const size_t end = tt_min(first + BAND, distances.rows);
        for (size_t j = 0; j < end; j++)
            for (size_t i = tt_max(first, j); i < end; i++) {
                const double entry = tt_row(distances, i)[j];
                if (entry != (i == j ? 0 : tt_row(distances, j)[i]) || entry < 0 || rows[i] != i)
                    return false;
                largest = entry > largest ? entry : largest;
            }
    }
    return largest > 1e-6 && largest < 1e12;
}

/* Averages away the slight asymmetry that tt_check_values allows. */
static void symmetrise(tt_matrix distances) {
    for (size_t i = 0; i < distances.rows; i++) {
        tt_row(distances, i)[i] = 0;
        for (size_t j = 0; j < i; j++) {
            const double mean = (tt_row(distances, i)[j] + tt_row(distances, j)[i]) / 2;
            tt_row(distances, i)[j] = tt_row(distances, j)[i] = fmax(mean, 0);
        }
    }
}

/* The mean squared distance over all ordered pairs, in any space. It costs count^2. */
static topotip_status mean_square_by_pairs(const tt_sorted_cloud *cloud, const volatile int *cancel,
                                           double *workspace, double *mean_square) {
    double sum = 0;
    for (size_t i = 0; i < cloud->count; i++) {
        TT_TRY(tt_check_cancel(cancel));
        tt_squared_distances_from(&cloud->space, i, 0, i, workspace);
        sum += cloud->masses[i] * tt_dot(workspace, cloud->masses, i);
    }
    *mean_square = 2 * sum;
    return TOPOTIP_OK;
}

/* The same in open space, where it is twice the summed variances of the coordinates. */
static topotip_status mean_square_by_variance(const tt_sorted_cloud *cloud,
                                              const volatile int *cancel, double *means,
                                              double *mean_square) {
    const tt_matrix points = cloud->space.points;
    const double *origin = points.values; /* so that a cloud far from 0 keeps its digits */
    for (size_t i = 0; i < points.rows; i++)
        for (size_t k = 0; k < points.columns; k++)
            means[k] += cloud->masses[i] * (tt_row(points, i)[k] - origin[k]);
    TT_TRY(tt_check_cancel(cancel));
    double sum = 0;
    for (size_t i = 0; i < points.rows; i++) {
        double square = 0;
        for (size_t k = 0; k < points.columns; k++)
            square += tt_square(tt_row(points, i)[k] - origin[k] - means[k]);
        sum += cloud->masses[i] * square;
    }
    *mean_square = 2 * sum;
    return TOPOTIP_OK;
}

/* `workspace` has a 0 per point and per coordinate. */
static topotip_status measure_scale(tt_sorted_cloud *cloud, const volatile int *cancel,
                                    double *workspace) {
    double mean_square;
    if (tt_is_euclidean(&cloud->space))
        TT_TRY(mean_square_by_variance(cloud, cancel, workspace, &mean_square));
    else
        TT_TRY(mean_square_by_pairs(cloud, cancel, workspace, &mean_square));
    cloud->scale = cloud->unit * sqrt(mean_square);
    return TOPOTIP_OK;
}

/* Gives the sorted cloud its space and its unit, once it has its rows. */
static topotip_status take_points(topotip_cloud cloud, const volatile int *cancel,
                                  tt_arena *scratch, tt_arena *arena, tt_sorted_cloud *sorted) {
    if (cloud.is_distances && is_tidy(tt_points_of(cloud), sorted->rows)) {
        sorted->space.points = tt_points_of(cloud);
        sorted->unit = 1;
        return TOPOTIP_OK;
    }
    sorted->space.points = tt_new_matrix(arena, cloud.count, cloud.dimension);
    double *extents = TT_NEW(scratch, double, cloud.dimension);
    if (scratch->failed || arena->failed)
        return TOPOTIP_NO_MEMORY;
    tt_gather_rows(tt_points_of(cloud), cloud.is_distances, sorted->rows, sorted->space.points);
    if (cloud.is_distances)
        symmetrise(sorted->space.points);
    TT_TRY(tt_check_cancel(cancel));
    sorted->unit = divide_by_unit(sorted->space.points, cloud.box, extents);
    if (cloud.box)
        sorted->space.lattice = tt_make_lattice(cloud.box, cloud.dimension, sorted->unit, arena);
    return arena->failed ? TOPOTIP_NO_MEMORY : TOPOTIP_OK;
}

static topotip_status sort(topotip_cloud cloud, const volatile int *cancel, tt_arena *scratch,
                           tt_arena *arena, tt_sorted_cloud *sorted) {
    const size_t n = cloud.count;
    point *points = TT_NEW(scratch, point, n);
    double *workspace = TT_NEW(scratch, double, n);
    *sorted = (tt_sorted_cloud){
        .count = n, .space.is_distances = cloud.is_distances, .is_trajectory = cloud.is_trajectory};
    sorted->rows = TT_NEW(arena, size_t, n);
    sorted->repeats = TT_NEW(arena, bool, n);
    sorted->masses = TT_NEW(arena, double, n);
    if (scratch->failed || arena->failed)
        return TOPOTIP_NO_MEMORY;
    list_points(cloud, workspace, points);
    TT_TRY(tt_sort(points, n, sizeof *points, in_sorted_order, cancel));
    for (size_t i = 0; i < n; i++) {
        TT_TRY(tt_check_cancel_at(cancel, i));
        sorted->rows[i] = points[i].row;
        sorted->repeats[i] = i > 0 && compare_keys(&points[i - 1], &points[i]) == 0;
    }
    normalise_masses(points, n, sorted->masses);
    TT_TRY(tt_check_cancel(cancel));
    return take_points(cloud, cancel, scratch, arena, sorted);
}

topotip_status tt_order_cloud(topotip_cloud cloud, const volatile int *cancel, tt_arena *arena,
                              tt_sorted_cloud *sorted) {
    tt_arena scratch = {0};
    const topotip_status status = sort(cloud, cancel, &scratch, arena, sorted);
    tt_release(scratch);
    return status;
}

topotip_status tt_sort_cloud(topotip_cloud cloud, const volatile int *cancel, tt_arena *arena,
                             tt_sorted_cloud *sorted) {
    TT_TRY(tt_order_cloud(cloud, cancel, arena, sorted));
    tt_arena scratch = {0};
    double *workspace = TT_NEW(&scratch, double, tt_max(cloud.count, cloud.dimension));
    tt_sorted_cloud measured = *sorted;
    if (cloud.box)
        tt_transpose_points(&measured.space, &scratch);
    const topotip_status status =
        scratch.failed ? TOPOTIP_NO_MEMORY : measure_scale(&measured, cancel, workspace);
    sorted->scale = measured.scale;
    tt_release(scratch);
    return status;
}

static const double *copy_values(tt_matrix from, bool is_distances, const size_t *rows,
                                 size_t count, tt_arena *arena) {
    if (!from.values)
        return NULL;
    const tt_matrix to = tt_new_matrix(arena, count, is_distances ? count : from.columns);
    if (!to.values)
        return NULL;
    if (rows)
        tt_gather_rows(from, is_distances, rows, to);
    else
        memcpy(to.values, from.values, to.rows * to.columns * sizeof(double));
    return to.values;
}

topotip_cloud tt_copy_rows(topotip_cloud cloud, const size_t *rows, size_t count, tt_arena *arena) {
    const size_t d = cloud.dimension;
    topotip_cloud copy = cloud;
    copy.count = count;
    copy.dimension = cloud.is_distances ? count : d;
    copy.coordinates = copy_values(tt_points_of(cloud), cloud.is_distances, rows, count, arena);
    copy.weights =
        copy_values(tt_view((double *)cloud.weights, cloud.count, 1), false, rows, count, arena);
    copy.box = copy_values(tt_view((double *)cloud.box, d, d), false, NULL, d, arena);
    return copy;
}

topotip_status tt_cloud_scale(topotip_cloud cloud, const volatile int *cancel, double *scale,
                              topotip_error *error) {
    TT_TRY(tt_check_cloud(cloud, error));
    tt_arena arena = {0};
    tt_sorted_cloud sorted = {0};
    const topotip_status status = tt_sort_cloud(cloud, cancel, &arena, &sorted);
    *scale = sorted.scale;
    tt_release(arena);
    return tt_explain(status, error);
}

topotip_status topotip_cloud_scale(topotip_cloud cloud, double *scale, topotip_error *error) {
    return tt_cloud_scale(cloud, NULL, scale, error);
}
