/* A ring that is turned at random does not show which of its arcs will bulge. So where a search has
 * joined the two sides, the scores must hold in every pose that fits as well. */
#ifndef TT_SYMMETRY_H
#define TT_SYMMETRY_H

#include "location/contrast.h"

/* Averages each score over those poses. A point stays significant if it is so in most of them. */
topotip_status tt_allow_for_symmetry(const tt_pool *pool, size_t threads, tt_point_scores *scored);

#endif
