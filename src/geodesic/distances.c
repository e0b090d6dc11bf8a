/* Frames between two distance matrices. With no coordinates to count, a frame is embedded in as
 * many dimensions as the richer of its two ends needs. */
#include <math.h>

#include "base/error.h"
#include "cloud/scaling.h"
#include "geodesic/geodesic.h"
#include "network/network.h"

/* `rows` are two apart, as in a list of pairs. */
static void gather_squares(topotip_cloud cloud, const size_t *rows, double scale,
                           tt_matrix squares) {
    for (size_t i = 0; i < squares.rows; i++)
        for (size_t j = 0; j < i; j++) {
            const size_t a = rows[2 * i], b = rows[2 * j];
            tt_row(squares, i)[j] = tt_row(squares, j)[i] =
                a == b ? 0 : tt_square(tt_row(tt_points_of(cloud), a)[b] / scale);
        }
}

topotip_status tt_bridge_distances(const topotip_network *from, const topotip_network *to,
                                   topotip_embedding embedding, tt_geodesic *g, tt_arena *scratch) {
    const size_t count = g->public.count;
    const topotip_network *const ends[] = {from, to};
    g->is_distances = true;
    g->public.dimension = count;
    g->start = tt_new_matrix(&g->arena, count, count);
    g->end = tt_new_matrix(&g->arena, count, count);
    if (g->arena.failed)
        return TOPOTIP_NO_MEMORY;
    gather_squares(from->cloud, g->public.pairs, g->scale, g->start);
    gather_squares(to->cloud, g->public.pairs + 1, g->scale, g->end);
    for (size_t side = 0; side < 2 && embedding == TOPOTIP_EMBED_MDS; side++) {
        tt_scaled scaled;
        TT_TRY(tt_scale_cloud(&tt_network_of(ends[side])->sorted, g->scale, scratch, &scaled));
        g->axes = tt_max(g->axes, tt_significant_axes(&scaled));
    }
    return TOPOTIP_OK;
}

static double blend(const tt_geodesic *g, double tau, size_t i, size_t j) {
    return (1 - tau) * tt_row(g->start, i)[j] + tau * tt_row(g->end, i)[j];
}

/* Negative eigenvalues count as lost too. */
static double lost_share(const tt_scaled *scaled, size_t axes) {
    const size_t n = scaled->axes.rows;
    double lost = 0, all = 0;
    for (size_t k = 0; k < n; k++) {
        all += fabs(scaled->eigenvalues[k]);
        lost += k + axes < n || scaled->eigenvalues[k] < 0 ? fabs(scaled->eigenvalues[k]) : 0;
    }
    return all > 0 ? lost / all : 0;
}

topotip_status tt_blend_distances(const tt_geodesic *g, double tau, tt_matrix frame,
                                  double *dropped_variance, tt_arena *scratch) {
    const size_t n = frame.rows;
    const tt_matrix places = tt_new_matrix(scratch, n, g->axes);
    if (scratch->failed)
        return TOPOTIP_NO_MEMORY;
    *dropped_variance = 0;
    if (g->axes > 0) {
        tt_scaled scaled;
        for (size_t i = 0; i < n * n; i++)
            frame.values[i] = blend(g, tau, i / n, i % n);
        TT_TRY(tt_scale_squares(frame, scratch, &scaled));
        tt_place_points(&scaled, places);
        *dropped_variance = lost_share(&scaled, g->axes);
    }
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++) {
            double square = blend(g, tau, i, j);
            if (g->axes > 0 && square > 0) /* repeated points stay repeated */
                square = tt_squared_distance(tt_row(places, i), tt_row(places, j), g->axes);
            tt_row(frame, i)[j] = g->scale * sqrt(square);
        }
    return TOPOTIP_OK;
}
