/* Following each cycle from frame to frame. */
#ifndef TT_TRACKS_H
#define TT_TRACKS_H

#include "series/crew.h"
#include "series/timeline.h"

/* Gives every row its `tracks`, which are allocated in `arena`. */
topotip_status tt_track_cycles(const tt_timeline *timeline, const topotip_frame *frames,
                               double scale, const topotip_settings *settings, tt_crew *crew,
                               tt_arena *arena);

#endif
