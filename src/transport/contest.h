/* Choosing among the local minima of a small problem. */
#ifndef TT_CONTEST_H
#define TT_CONTEST_H

#include "transport/descent.h"

/* Descends from the product coupling, and from the most promising of the other starts (starts.h).
 * Leaves the descent, and its plan's potentials, at the lower end. */
topotip_status tt_choose_minimum(tt_descent *descent, tt_arena *scratch);

#endif
