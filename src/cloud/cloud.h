/* Putting a cloud in a form that its row order and units cannot affect. */
#ifndef TT_CLOUD_H
#define TT_CLOUD_H

#include "cloud/check.h"
#include "cloud/space.h"

/* A cloud sorted by coordinates. Everything downstream sums in this order, which is why shuffling
 * the rows changes no bit of any indicator. A distance matrix keeps its order, except that the
 * copies of a repeated point follow it. It may be borrowed, and must outlive this. */
typedef struct tt_sorted_cloud {
    tt_space space; /* in multiples of `unit`, so that no square overflows or underflows */
    size_t count;
    double unit;    /* a power of two, so that dividing by it is exact */
    size_t *rows;   /* the original row of each sorted point */
    bool *repeats;  /* whether each sorted point is a copy of the one before it */
    double *masses; /* positive, with a sum of 1 */
    double scale;   /* as topotip_cloud_scale */
    bool is_trajectory;
} tt_sorted_cloud;

/* `cancel` may be NULL. */
topotip_status tt_sort_cloud(topotip_cloud cloud, const volatile int *cancel, tt_arena *arena,
                             tt_sorted_cloud *sorted);

/* The same without the scale, which in a box or from distances costs count^2. */
topotip_status tt_order_cloud(topotip_cloud cloud, const volatile int *cancel, tt_arena *arena,
                              tt_sorted_cloud *sorted);

/* As topotip_cloud_scale. `cancel` may be NULL. */
topotip_status tt_cloud_scale(topotip_cloud cloud, const volatile int *cancel, double *scale,
                              topotip_error *error);

/* The caller's points as a matrix, which must not be written. */
static inline tt_matrix tt_points_of(topotip_cloud cloud) {
    return tt_view((double *)cloud.coordinates, cloud.count, cloud.dimension);
}

/* A cloud in `arena` with these rows, which may repeat, or with all if `rows` is NULL. Check
 * arena->failed before use. */
topotip_cloud tt_copy_rows(topotip_cloud cloud, const size_t *rows, size_t count, tt_arena *arena);

#endif
