/* The uses of points' ids in a series: matching frames, and finding each point's origin. */
#ifndef TT_IDENTITY_H
#define TT_IDENTITY_H

#include "series/stages.h"

/* Points that only one of the two frames has are left out, as long as they are the minority. */
topotip_status tt_geodesic_by_id(const tt_stage_context *context, const topotip_row *before,
                                 const topotip_row *after, topotip_geodesic **geodesic,
                                 topotip_error *error);

/* Gives a row that was reconstructed from such a geodesic an `input`, with the ids and row numbers
 * that its points have in `before`. */
topotip_status tt_inherit_ids(const topotip_prepared *before, const topotip_geodesic *geodesic,
                              topotip_row *row);

/* Recomputes a field of `geom` with each point's origin taken from its id and not from the
 * coupling, if at least half of the row's ids are in the reference. */
topotip_status tt_field_by_id(const tt_stage_context *context, const topotip_row *reference,
                              const topotip_row *row);

#endif
