/* Local order: how well the steps from a point to its nearest neighbours recur at points a little
 * way off. It is 1 in a perfect lattice, and about 0.2 in a liquid or among random points. */
#ifndef TT_ORDER_H
#define TT_ORDER_H

#include "profile/sample.h"
#include "topotip/indicators.h"

/* Leaves the profile as it is unless the sample has up to three coordinates, and enough points. */
topotip_status tt_measure_order(const tt_sample *sample, tt_arena *arena, topotip_profile *profile);

/* Writes each point's own, in `arena`, for a sample whose order can be measured. */
topotip_status tt_measure_local_order(const tt_sample *sample, tt_arena *arena, double **orders);

#endif
