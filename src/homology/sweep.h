/* The persistence pairs of H1, in one sweep over the edges. */
#ifndef TT_SWEEP_H
#define TT_SWEEP_H

#include "homology/filtration.h"

typedef struct tt_pair {
    uint32_t birth;       /* the rank of the edge that closes the loop */
    uint32_t death, apex; /* the triangle that fills it: a longest side, and the third vertex */
} tt_pair;

/* Appends every pair that is not apparent to `pairs` (tt_pair), in the order of their deaths.
 * Pairs of length zero are among them, since other cycles are built from theirs. */
topotip_status tt_sweep(const tt_filtration *filtration, tt_list *pairs);

#endif
