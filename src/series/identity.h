/* What a series makes of its points' ids. */
#ifndef TT_IDENTITY_H
#define TT_IDENTITY_H

#include "series/stages.h"

/* Points that only one of the two frames has are left out, as long as they are the minority. */
topotip_status tt_geodesic_by_id(const tt_stage_context *context, const topotip_row *before,
                                 const topotip_row *after, topotip_geodesic **geodesic,
                                 topotip_error *error);

/* Gives a row that was reconstructed from such a bridge an `input`, with the ids and row numbers
 * that its points have in `before`. */
topotip_status tt_inherit_ids(const topotip_prepared *before, const topotip_geodesic *geodesic,
                              topotip_row *row);

/* Where the row and the reference have ids, these say better than the transport where each point
 * stems from, so a field of `geom` is found anew. */
topotip_status tt_field_by_id(const tt_stage_context *context, const topotip_row *reference,
                              const topotip_row *row);

#endif
