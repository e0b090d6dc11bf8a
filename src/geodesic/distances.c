/* Frames between two distance matrices. With no coordinates to count, a frame is embedded in as
 * many dimensions as the end with more significant axes has. */
#include <math.h>

#include "base/error.h"
#include "cloud/mds.h"
#include "geodesic/geodesic.h"
#include "network/network.h"

/* `rows` has a stride of 2, as one side of a list of pairs. */
static void gather_squares(topotip_cloud cloud, const size_t *rows, double scale,
                           tt_matrix squares) {
    for (size_t i = 0; i < squares.rows; i++)
        for (size_t j = 0; j < i; j++) {
            const size_t a = rows[2 * i], b = rows[2 * j];
            tt_row(squares, i)[j] = tt_row(squares, j)[i] =
                a == b ? 0 : tt_square(tt_row(tt_points_of(cloud), a)[b] / scale);
        }
}

topotip_status tt_init_distance_geodesic(const topotip_network *from, const topotip_network *to,
                                         topotip_embedding embedding, tt_geodesic *path,
                                         tt_arena *scratch) {
    const size_t count = path->public.count;
    const topotip_network *const ends[] = {from, to};
    path->is_distances = true;
    path->public.dimension = count;
    path->start = tt_new_matrix(&path->arena, count, count);
    path->end = tt_new_matrix(&path->arena, count, count);
    if (path->arena.failed)
        return TOPOTIP_NO_MEMORY;
    gather_squares(from->cloud, path->public.pairs, path->scale, path->start);
    gather_squares(to->cloud, path->public.pairs + 1, path->scale, path->end);
    if (embedding == TOPOTIP_EMBED_LIFTED)
        return TOPOTIP_OK;
    for (size_t side = 0; side < 2; side++) {
        tt_mds mds;
        TT_TRY(tt_mds_of_cloud(&tt_network_of(ends[side])->sorted, path->scale, scratch, &mds));
        path->axes = tt_max(path->axes, tt_significant_axes(&mds));
    }
    return TOPOTIP_OK;
}

static double blend(const tt_geodesic *path, double tau, size_t i, size_t j) {
    return (1 - tau) * tt_row(path->start, i)[j] + tau * tt_row(path->end, i)[j];
}

/* The share of the absolute eigenvalues that are negative, or outside the largest `axes`. */
static double lost_share(const tt_mds *mds, size_t axes) {
    const size_t n = mds->axes.rows;
    double lost = 0, all = 0;
    for (size_t k = 0; k < n; k++) {
        all += fabs(mds->eigenvalues[k]);
        if (k + axes < n || mds->eigenvalues[k] < 0)
            lost += fabs(mds->eigenvalues[k]);
    }
    return all > 0 ? lost / all : 0;
}

topotip_status tt_interpolate_distances(const tt_geodesic *path, double tau, tt_matrix frame,
                                        double *dropped_variance, tt_arena *scratch) {
    const size_t n = frame.rows;
    const tt_matrix places = tt_new_matrix(scratch, n, path->axes);
    if (scratch->failed)
        return TOPOTIP_NO_MEMORY;
    *dropped_variance = 0;
    if (path->axes > 0) {
        tt_mds mds;
        for (size_t i = 0; i < n * n; i++)
            frame.values[i] = blend(path, tau, i / n, i % n);
        TT_TRY(tt_mds_of_squares(frame, scratch, &mds));
        tt_mds_coordinates(&mds, places);
        *dropped_variance = lost_share(&mds, path->axes);
    }
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++) {
            double square = blend(path, tau, i, j);
            if (path->axes > 0 && square > 0) /* repeated points stay repeated */
                square = tt_squared_distance(tt_row(places, i), tt_row(places, j), path->axes);
            tt_row(frame, i)[j] = path->scale * sqrt(square);
        }
    return TOPOTIP_OK;
}
