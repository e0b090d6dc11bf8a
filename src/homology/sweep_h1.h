/* The persistence pairs of H1, in one sweep over the edges. */
#ifndef TT_SWEEP_H1_H
#define TT_SWEEP_H1_H

#include "homology/simplex.h"

/* Appends every pair that is not apparent to `pairs` (tt_pair), in the order of their deaths, and
 * then those cut off. Pairs of length zero are among them, since other cycles are built from
 * theirs. */
topotip_status tt_sweep_h1(tt_filtration *filtration, tt_list *pairs);

#endif
