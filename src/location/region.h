/* The part of a pool in which a local change lies. */
#ifndef TT_REGION_H
#define TT_REGION_H

#include "location/contrast.h"

/* Writes a pool of the points around the significant ones, if those only moved about in that
 * region. If they came or went, or the region is most of the cloud, it writes the whole pool. */
topotip_status tt_narrow_to_change(const tt_pool *pool, const tt_point_scores *scored,
                                   tt_arena *arena, tt_pool *region);

#endif
