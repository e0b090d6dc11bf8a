/* What the library keeps behind a topotip_geodesic.
 *
 * The transport is invariant under rotation, so it may match a cloud to a rotated copy of the
 * other. A frame is therefore aligned with a blend of the start and of the end rotated onto it, and
 * a share tau of that rotation is then undone. The frames so run continuously from one observed
 * cloud to the other. */
#ifndef TT_GEODESIC_H
#define TT_GEODESIC_H

#include "base/linalg.h"
#include "topotip/geodesic.h"

typedef struct tt_geodesic {
    topotip_geodesic public;
    double scale;
    tt_matrix start, end; /* a row per pair, centred and divided by the scale; `end` is turned */
    double *start_centre, *end_centre;
    double *angles; /* of the rotation that turns `end` back */
    /* Between distance matrices, `start` and `end` are the pairs' squared distances instead, and a
     * frame is embedded along this many axes, or with 0 not at all. */
    bool is_distances;
    size_t axes;
    tt_arena arena;
} tt_geodesic;

/* Whether there can be frames between these two. */
topotip_status tt_check_ends(topotip_cloud from, topotip_cloud to, topotip_error *error);

/* For distance matrices: the rest of a geodesic that has its pairs and scale, and its frames. */
topotip_status tt_init_distance_geodesic(const topotip_network *from, const topotip_network *to,
                                         topotip_embedding embedding, tt_geodesic *path,
                                         tt_arena *scratch);
topotip_status tt_interpolate_distances(const tt_geodesic *path, double tau, tt_matrix frame,
                                        double *dropped_variance, tt_arena *scratch);

#endif
