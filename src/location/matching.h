/* Linear maps that give one stack the centre and the second moments of another, in open space. */
#ifndef TT_MATCHING_H
#define TT_MATCHING_H

#include "location/pool.h"

/* With more coordinates, a few thousand points do not show a covariance matrix well enough. */
enum { TT_MOST_MIXED_AXES = 32 };

/* Turns `moving` so that its principal axes lie along those of `fixed`, each with its longer tail
 * the same way. They have at most TT_MOST_MIXED_AXES coordinates. */
topotip_status tt_match_axes(const tt_pool *pool, tt_stack moving, tt_stack fixed);

/* Stretches `moving` evenly to the covariance of `fixed`. Past TT_MOST_MIXED_AXES coordinates, only
 * to the variance of each. */
topotip_status tt_match_covariance(const tt_pool *pool, tt_stack moving, tt_stack fixed);

#endif
