/* Laying a pool's frames over each other, where a shift or a turn is no change. */
#ifndef TT_OVERLAY_H
#define TT_OVERLAY_H

#include "location/pool.h"

/* Moves the frames by no more than they need. They end about where the first frame after the event
 * was. */
topotip_status tt_overlay_frames(tt_pool *pool, size_t threads);

#endif
