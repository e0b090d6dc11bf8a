/* Representative cycles, built on demand: the death triangle's column after the standard reduction
 * of the boundary matrix. */
#ifndef TT_CYCLES_H
#define TT_CYCLES_H

#include "homology/sweep.h"

typedef struct tt_cycles {
    const tt_filtration *filtration;
    const tt_pair *pairs;
    size_t count;
    struct tt_column *columns; /* per pair */
    struct tt_birth *births;   /* the pairs, by ascending birth edge */
} tt_cycles;

topotip_status tt_cycles_init(tt_cycles *cycles, const tt_filtration *filtration,
                              const tt_list *pairs, tt_arena *arena);

/* Accepts a struct that is all zeros. */
void tt_cycles_clear(tt_cycles *cycles);

/* The ranks (uint32_t) of the cycle's edges, youngest first; `cycles` owns them. NULL if memory ran
 * out. */
const tt_list *tt_cycle_of(tt_cycles *cycles, size_t pair);

#endif
