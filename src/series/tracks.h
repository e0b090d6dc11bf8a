/* Following each loop from frame to frame. */
#ifndef TT_TRACKS_H
#define TT_TRACKS_H

#include "series/timeline.h"

/* Gives every row its `tracks`, which are allocated in `arena`. */
topotip_status tt_track_cycles(const tt_timeline *timeline, double scale, tt_arena *arena);

#endif
