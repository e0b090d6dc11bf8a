/* The living classes of the sweep, each a cocycle over Z/2 held as a symmetric bit matrix. Only
 * the rows of vertices that a cocycle touches exist, so a small loop costs little. */
#ifndef TT_COCYCLES_H
#define TT_COCYCLES_H

#include "homology/bits.h"

typedef struct tt_cocycle {
    uint32_t birth;   /* the rank of the edge that bore it */
    uint32_t checked; /* the end of the last batch that it was checked against */
    tt_word *rows[];  /* per vertex; the shared empty row where it has none */
} tt_cocycle;

typedef struct tt_cocycles {
    size_t vertex_count, words;
    tt_word *empty_row;
    tt_list *touching; /* per vertex, the cocycles (tt_cocycle *) that have a row there */
} tt_cocycles;

/* Here and below, false or NULL means that memory ran out. */
bool tt_cocycles_init(tt_cocycles *all, size_t vertex_count, tt_arena *arena);

/* Frees the cocycles that still live. Accepts a struct that is all zeros. */
void tt_cocycles_clear(tt_cocycles *all);

/* A new class that is 1 on the edge (a, b) alone. */
bool tt_cocycle_create(tt_cocycles *all, uint32_t birth, uint32_t a, uint32_t b);
void tt_cocycle_destroy(tt_cocycles *all, tt_cocycle *cocycle);

/* Makes the cocycle 1 on the edge (a, b). */
bool tt_cocycle_set(tt_cocycles *all, tt_cocycle *cocycle, uint32_t a, uint32_t b);
bool tt_cocycle_add(tt_cocycles *all, tt_cocycle *sum, const tt_cocycle *term);

#endif
