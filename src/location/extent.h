/* Whether a change is of some points or of the whole cloud. */
#ifndef TT_EXTENT_H
#define TT_EXTENT_H

#include "location/contrast.h"
#include "topotip/location.h"

/* Scores the points of a pool that has been overlaid. None is significant unless the extent is
 * local. */
topotip_status tt_find_extent(const tt_pool *pool, const topotip_event *event, size_t threads,
                              tt_arena *arena, tt_point_scores *scored, topotip_extent *extent);

#endif
