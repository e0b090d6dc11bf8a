/* Following each cycle from frame to frame. */
#ifndef TT_TRACKS_H
#define TT_TRACKS_H

#include "series/stages.h"

/* Writes to row->tracks, per bar, the bar of `before` that it continues, or TOPOTIP_DIAGONAL. */
topotip_status tt_link_cycles(const tt_stage_context *context, const topotip_row *before,
                              const topotip_row *row, topotip_error *error);

/* Turns those links into track numbers, once `before` has its own. It is NULL for the first row. */
void tt_number_tracks(const topotip_row *before, const topotip_row *row, size_t *started);

#endif
