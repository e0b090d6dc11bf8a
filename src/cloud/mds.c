#include "cloud/mds.h"

#include <math.h>

#include "base/error.h"

topotip_status tt_mds_of_squares(tt_matrix squares, tt_arena *arena, tt_mds *mds) {
    const size_t n = squares.rows;
    *mds = (tt_mds){squares, TT_NEW(arena, double, n)};
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    /* Double centring gives the Gram matrix, -J squares J / 2. */
    tt_centre_columns(squares, NULL);
    for (size_t i = 0; i < n; i++)
        tt_centre_columns(tt_view(tt_row(squares, i), n, 1), NULL);
    for (size_t i = 0; i < n * n; i++)
        squares.values[i] /= -2;
    return tt_eigen(squares, true, mds->eigenvalues);
}

topotip_status tt_mds_of_cloud(const tt_sorted_cloud *cloud, double unit, tt_arena *arena,
                               tt_mds *mds) {
    const tt_matrix squares = tt_new_matrix(arena, cloud->count, cloud->count);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    for (size_t i = 0; i < cloud->count; i++)
        for (size_t j = 0; j < cloud->count; j++)
            tt_row(squares, cloud->rows[i])[cloud->rows[j]] =
                tt_squared_between(&cloud->space, i, j) * tt_square(cloud->unit / unit);
    return tt_mds_of_squares(squares, arena, mds);
}

size_t tt_significant_axes(const tt_mds *mds) {
    const size_t n = mds->axes.rows;
    size_t count = 1;
    while (count < n && mds->eigenvalues[n - 1 - count] > 1e-4 * mds->eigenvalues[n - 1])
        count++;
    return count;
}

void tt_mds_coordinates(const tt_mds *mds, tt_matrix places) {
    const size_t n = mds->axes.rows;
    for (size_t k = 0; k < places.columns; k++) {
        const size_t number = k < n ? n - 1 - k : 0;
        const double *axis = tt_row(mds->axes, number), variance = mds->eigenvalues[number];
        const bool empty = k >= n || variance <= 1e-12 * mds->eigenvalues[n - 1];
        double skew = 0;
        for (size_t i = 0; i < n; i++)
            skew += axis[i] * tt_square(axis[i]);
        for (size_t i = 0; i < n; i++)
            tt_row(places, i)[k] = empty ? 0 : copysign(sqrt(variance), skew) * axis[i];
    }
}

static topotip_status place(topotip_cloud cloud, tt_matrix places, tt_arena *arena) {
    tt_sorted_cloud sorted;
    tt_mds mds;
    TT_TRY(tt_sort_cloud(cloud, NULL, arena, &sorted));
    TT_TRY(tt_mds_of_cloud(&sorted, sorted.unit, arena, &mds));
    tt_mds_coordinates(&mds, places);
    for (size_t i = 0; i < places.rows * places.columns; i++)
        places.values[i] *= sorted.unit;
    return TOPOTIP_OK;
}

topotip_status topotip_classical_scaling(topotip_cloud cloud, size_t axes, double *places,
                                         topotip_error *error) {
    if (!tt_can_find_eigenvectors(cloud.count))
        return TT_ADVISE(error, TOPOTIP_TOO_LARGE, TOPOTIP_TAKE_FEWER_POINTS,
                         "classical scaling of %zu points is past what LAPACK can do; keep a few "
                         "thousand",
                         cloud.count);
    TT_TRY(tt_check_cloud(cloud, error));
    tt_arena arena = {0};
    const topotip_status status = place(cloud, tt_view(places, cloud.count, axes), &arena);
    tt_release(arena);
    return tt_explain(status, error);
}
