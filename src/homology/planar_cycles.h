/* The cycles that cycles.h builds, over Z/2, where the edges are not listed. */
#ifndef TT_PLANAR_CYCLES_H
#define TT_PLANAR_CYCLES_H

#include "homology/planar.h"

/* Writes a view of the terms (tt_term), which are in `arena`. They hold only if the plane is not
 * then in doubt. */
topotip_status tt_planar_cycle(tt_planar *planar, const tt_pair *pair, tt_arena *arena,
                               tt_list *terms);

#endif
