/* Frames reconstructed between two observed ones: steps 1 and 2 of the paper's Algorithm 1. */
#ifndef TOPOTIP_GEODESIC_H
#define TOPOTIP_GEODESIC_H

#include "topotip/transport.h"

typedef struct topotip_geodesic {
    size_t count;        /* points of a reconstructed frame */
    size_t dimension;    /* their dimension: d, or 2d when lifted; `count` for distances */
    const size_t *pairs; /* count x 2: the row in `from` and the row in `to` of each point */
    topotip_stop stop;   /* of the solve that matched them */
} topotip_geodesic;

/* Matches the points of two networks of one dimension by TpOT, at the larger of their scales,
 * into as many pairs as the larger has points. The networks may be freed afterwards. Clouds with
 * weights or a box are refused. Between distance matrices, the frames are distance matrices. */
TOPOTIP_API topotip_status topotip_geodesic_create(const topotip_network *from,
                                                   const topotip_network *to,
                                                   const topotip_settings *settings,
                                                   topotip_geodesic **geodesic,
                                                   topotip_error *error);

/* The same from `count` pairs that the caller knows, laid out as topotip_geodesic's. */
TOPOTIP_API topotip_status topotip_geodesic_from_pairs(
    const topotip_network *from, const topotip_network *to, const size_t *pairs, size_t count,
    const topotip_settings *settings, topotip_geodesic **geodesic, topotip_error *error);
TOPOTIP_API void topotip_geodesic_free(topotip_geodesic *geodesic);

/* Writes the frame at `tau` in [0, 1] to `coordinates` (count x dimension), and the share of
 * variance that the embedding loses to `dropped_variance`. The first d coordinates are aligned
 * with the two ends. */
TOPOTIP_API topotip_status topotip_geodesic_frame(const topotip_geodesic *geodesic, double tau,
                                                  double *coordinates, double *dropped_variance,
                                                  topotip_error *error);

#endif
