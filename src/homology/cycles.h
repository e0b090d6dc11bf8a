/* Representative cycles of H1 or H2, built on demand: the death simplex's column after the standard
 * reduction of the boundary matrix. */
#ifndef TT_CYCLES_H
#define TT_CYCLES_H

#include "homology/chain.h"

#define TT_NO_PAIR SIZE_MAX

typedef struct tt_cycles {
    const tt_filtration *filtration;
    size_t listed;           /* how many pairs were given */
    tt_list columns;         /* for those, and then for any that are met on the way */
    struct tt_birth *births; /* of the listed pairs, oldest first */
    bool keep_fillings;      /* set it before the first cycle is built, for tt_close_triangle */
} tt_cycles;

topotip_status tt_cycles_init(tt_cycles *cycles, const tt_filtration *filtration,
                              const tt_list *pairs, tt_arena *arena);

/* Accepts a struct that is all zeros. */
void tt_cycles_clear(tt_cycles *cycles);

/* The number of the listed pair that is born at a simplex, or TT_NO_PAIR. */
size_t tt_pair_born_at(const tt_cycles *cycles, tt_simplex simplex);

/* Writes a view of the terms of a pair that dies, youngest first. Those with odd coefficients are
 * the cycle over Z/2. A loop carries its signs, so it is a cycle over the integers too. */
topotip_status tt_cycle_of(tt_cycles *cycles, size_t pair, tt_list *terms);

/* The same for a triangle that creates a class of H2, and the earlier triangles that close it.
 * `loops` are the cycles of H1. */
topotip_status tt_close_triangle(tt_cycles *loops, tt_simplex triangle, tt_list *terms);

#endif
