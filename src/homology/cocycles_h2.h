/* A living class of H2: a cocycle over Z/2, as a row of bits per edge that it touches. */
#ifndef TT_COCYCLES_H2_H
#define TT_COCYCLES_H2_H

#include "homology/bits.h"
#include "homology/simplex.h"

typedef struct tt_cocycle_h2 {
    tt_simplex birth;
    tt_simplex conflict; /* the batch's first tetrahedron on which it does not vanish, or none */
    uint32_t checked;    /* the end of the last batch on which it is known to vanish */
    size_t vertex_count;
    const tt_word *empty_row;
    tt_word ***rows;            /* by the edge's two ends; either level may be NULL */
    tt_arena arena;             /* has failed if memory ran out */
    size_t bytes, *total_bytes; /* of its arena, and of all the living classes' */
} tt_cocycle_h2;

/* 1 on its birth triangle alone. */
tt_cocycle_h2 tt_h2_create(tt_simplex birth, size_t vertex_count, const tt_word *empty_row,
                           size_t *total_bytes);
void tt_h2_destroy(tt_cocycle_h2 *cocycle);

/* The third vertices of the triangles on the edge (a, b) where it is 1. */
static inline const tt_word *tt_h2_row(const tt_cocycle_h2 *cocycle, uint32_t a, uint32_t b) {
    return cocycle->rows[a] && cocycle->rows[a][b] ? cocycle->rows[a][b] : cocycle->empty_row;
}

static inline bool tt_h2_touches(const tt_cocycle_h2 *cocycle, uint32_t a, uint32_t b) {
    return cocycle->rows[a] || cocycle->rows[b];
}

/* Makes it 1 on the triangle. */
void tt_h2_set(tt_cocycle_h2 *cocycle, uint32_t a, uint32_t b, uint32_t c);
void tt_h2_add(tt_cocycle_h2 *sum, const tt_cocycle_h2 *term);

#endif
