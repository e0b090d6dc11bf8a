/* Choosing among the local minima of a small problem. */
#ifndef TT_CONTEST_H
#define TT_CONTEST_H

#include "transport/descent.h"

/* Descends from the product coupling, and from the most promising of the other starts (starts.h).
 * Leaves the descent, and its plan's potentials, at the lower end. */
topotip_status tt_choose_minimum(tt_descent *descent, tt_arena *scratch);

/* Cells blur the detail that leads a round cloud to the pose of its near copy. So on a fine problem
 * that has settled, this takes a few steps from the product coupling, and keeps the lower. */
topotip_status tt_restart_from_product(tt_descent *descent, tt_arena *scratch);

#endif
