/* Where a few frames track the same points, most of the sampling noise is common to them all. */
#ifndef TT_PAIRING_H
#define TT_PAIRING_H

#include "events/curves.h"

/* Gives the means over pairs their paired variances, in `arena`, if the series is short, its frames
 * have ids and the settings allow it. */
topotip_status tt_pair_frames(tt_evidence *evidence, tt_arena *arena);

#endif
