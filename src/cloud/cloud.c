#include "cloud/cloud.h"

#include <math.h>
#include <stdlib.h>

#include "base/budget.h"
#include "base/error.h"
#include "base/numbers.h"

topotip_status tt_check_cloud(topotip_cloud cloud, topotip_error *error) {
    if (!cloud.coordinates || cloud.count == 0 || cloud.dimension == 0)
        return TT_FAIL(error, TOPOTIP_BAD_INPUT,
                       "a cloud needs at least one point and one coordinate");
    if (cloud.count > TOPOTIP_MAX_POINTS)
        return TT_FAIL(error, TOPOTIP_TOO_LARGE,
                       "a frame of %zu points is past the limit of %d, and would need about %.0f "
                       "GB of memory; keep a sample of a few thousand points per frame",
                       cloud.count, TOPOTIP_MAX_POINTS, tt_homology_bytes(cloud.count) / 1e9);
    for (size_t i = 0; i < cloud.count * cloud.dimension; i++)
        if (!(fabs(cloud.coordinates[i]) <= 1e300))
            return TT_FAIL(error, TOPOTIP_BAD_INPUT,
                           "coordinate %zu of point %zu is %g, but must be finite and at most "
                           "1e300 in magnitude",
                           i % cloud.dimension, i / cloud.dimension, cloud.coordinates[i]);
    return TOPOTIP_OK;
}

typedef struct point {
    const double *coordinates;
    size_t dimension, row;
} point;

static int by_coordinates(const void *left, const void *right) {
    const point *a = left, *b = right;
    for (size_t k = 0; k < a->dimension; k++)
        if (a->coordinates[k] != b->coordinates[k])
            return TT_COMPARE(a->coordinates[k], b->coordinates[k]);
    return TT_COMPARE(a->row, b->row);
}

static double extent_of(const point *points, size_t count, size_t axis) {
    double extent = 0;
    for (size_t i = 1; i < count; i++)
        extent = fmax(extent, fabs(points[i].coordinates[axis] - points[0].coordinates[axis]));
    return extent;
}

static void fill_sorted(const point *points, tt_matrix centred, tt_sorted_cloud *sorted) {
    double extent = 0;
    for (size_t k = 0; k < centred.columns; k++)
        extent = fmax(extent, extent_of(points, centred.rows, k));
    sorted->unit = extent > 0 ? ldexp(1, ilogb(extent)) : 1;
    for (size_t i = 0; i < centred.rows; i++)
        sorted->rows[i] = points[i].row;
    for (size_t k = 0; k < centred.columns; k++) {
        if (extent_of(points, centred.rows, k) == 0)
            continue; /* a constant column stays 0: it alone could overflow */
        for (size_t i = 0; i < centred.rows; i++)
            tt_row(centred, i)[k] = tt_row(sorted->points, i)[k] =
                points[i].coordinates[k] / sorted->unit;
    }
    tt_centre_columns(centred, NULL);
    const double squares = tt_dot(centred.values, centred.values, centred.rows * centred.columns);
    sorted->scale = sorted->unit * sqrt(2 * squares / (double)centred.rows);
}

topotip_status tt_sort_cloud(topotip_cloud cloud, tt_arena *arena, tt_sorted_cloud *sorted) {
    tt_arena scratch = {0};
    point *points = TT_NEW(&scratch, point, cloud.count);
    const tt_matrix centred = tt_new_matrix(&scratch, cloud.count, cloud.dimension);
    sorted->points = tt_new_matrix(arena, cloud.count, cloud.dimension);
    sorted->rows = TT_NEW(arena, size_t, cloud.count);
    const bool failed = scratch.failed || arena->failed;
    if (!failed) {
        for (size_t i = 0; i < cloud.count; i++)
            points[i] = (point){cloud.coordinates + i * cloud.dimension, cloud.dimension, i};
        qsort(points, cloud.count, sizeof *points, by_coordinates);
        fill_sorted(points, centred, sorted);
    }
    tt_release(scratch);
    return failed ? TOPOTIP_NO_MEMORY : TOPOTIP_OK;
}

topotip_status topotip_cloud_scale(topotip_cloud cloud, double *scale, topotip_error *error) {
    TT_TRY(tt_check_cloud(cloud, error));
    tt_arena arena = {0};
    tt_sorted_cloud sorted = {0};
    const topotip_status status = tt_sort_cloud(cloud, &arena, &sorted);
    *scale = sorted.scale;
    tt_release(arena);
    return tt_explain(status, error);
}
