/* The costly steps of a series, each looked up in the memo before it is computed. */
#ifndef TT_STAGES_H
#define TT_STAGES_H

#include "base/arena.h"
#include "topotip/geodesic.h"
#include "topotip/series.h"

typedef struct tt_stage_context {
    const topotip_settings *settings;
    const topotip_memo *memo; /* may be NULL */
    double scale;
} tt_stage_context;

/* Gives the row its network, its profile and its clusters. */
topotip_status tt_cached_network(const tt_stage_context *context, topotip_cloud cloud,
                                 topotip_row *row, topotip_error *error);

/* As topotip_transport_solve, without couplings. */
topotip_status tt_cached_transport(const tt_stage_context *context,
                                   const topotip_reference *reference,
                                   const topotip_network *target, topotip_transport **transport,
                                   bool *recalled, topotip_error *error);

/* As topotip_geodesic_create. */
topotip_status tt_cached_geodesic(const tt_stage_context *context, const topotip_network *from,
                                  const topotip_network *to, topotip_geodesic **geodesic,
                                  topotip_error *error);

/* Writes, per point of `from`, the point of `to` that gets most of its mass. They are
 * in `arena`. */
topotip_status tt_cached_images(const tt_stage_context *context, const topotip_network *from,
                                const topotip_network *to, tt_arena *arena, size_t **images,
                                topotip_error *error);

#endif
