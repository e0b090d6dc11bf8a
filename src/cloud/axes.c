/* Principal axes, by the singular value decomposition of the centred points. */
#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"
#include "cloud/cloud.h"

static topotip_status find_axes(topotip_cloud cloud, size_t count, tt_arena *arena, double *axes) {
    const size_t d = cloud.dimension, rows = tt_max(cloud.count, count), rank = tt_min(rows, d);
    tt_sorted_cloud sorted;
    TT_TRY(tt_sort_cloud(cloud, NULL, arena, &sorted));
    const tt_matrix padded = tt_new_matrix(arena, rows, d), left = tt_new_matrix(arena, rows, rank),
                    right = tt_new_matrix(arena, rank, d);
    double *singular = TT_NEW(arena, double, rank);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    tt_centre_columns(sorted.space.points, NULL);
    memcpy(padded.values, sorted.space.points.values, cloud.count * d * sizeof(double));
    TT_TRY(tt_svd(padded, left, singular, right));
    for (size_t i = 0; i < count; i++) {
        const double *axis = tt_row(right, i);
        size_t largest = 0;
        for (size_t k = 1; k < d; k++)
            if (fabs(axis[k]) > fabs(axis[largest]))
                largest = k;
        for (size_t k = 0; k < d; k++)
            axes[i * d + k] = axis[largest] < 0 ? -axis[k] : axis[k];
    }
    return TOPOTIP_OK;
}

topotip_status topotip_principal_axes(topotip_cloud cloud, size_t count, double *axes,
                                      topotip_error *error) {
    if (!tt_can_decompose(tt_max(cloud.count, count), cloud.dimension))
        return TT_FAIL(error, TOPOTIP_TOO_LARGE,
                       "%zu axes of %zu points in %zu dimensions are past what LAPACK can do; ask "
                       "for a few axes of a few thousand points",
                       count, cloud.count, cloud.dimension);
    TT_TRY(tt_check_open_space(cloud, "finding axes", error));
    if (count > cloud.dimension)
        return TT_FAIL(error, TOPOTIP_BAD_SETTING, "a cloud of %zu coordinates has no %zu axes",
                       cloud.dimension, count);
    tt_arena arena = {0};
    const topotip_status status = find_axes(cloud, count, &arena, axes);
    tt_release(arena);
    return tt_explain(status, error);
}
