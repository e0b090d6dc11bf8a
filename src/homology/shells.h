/* A living class of H2: a cocycle over Z/2, as a row of bits per edge that it touches. */
#ifndef TT_SHELLS_H
#define TT_SHELLS_H

#include "homology/bits.h"
#include "homology/simplex.h"

typedef struct tt_shell {
    tt_simplex birth;
    tt_simplex conflict; /* the batch's first tetrahedron on which it does not vanish, or none */
    uint32_t checked;    /* the end of the last batch on which it is known to vanish */
    size_t vertex_count;
    const tt_word *empty_row;
    tt_word ***rows; /* by the edge's two ends; either level may be NULL */
    tt_arena arena;  /* has failed if memory ran out */
} tt_shell;

/* 1 on its birth triangle alone. */
tt_shell tt_new_shell(tt_simplex birth, size_t vertex_count, const tt_word *empty_row);

/* The third vertices of the triangles on the edge (a, b) where it is 1. */
static inline const tt_word *tt_shell_row(const tt_shell *shell, uint32_t a, uint32_t b) {
    return shell->rows[a] && shell->rows[a][b] ? shell->rows[a][b] : shell->empty_row;
}

static inline bool tt_shell_touches(const tt_shell *shell, uint32_t a, uint32_t b) {
    return shell->rows[a] || shell->rows[b];
}

/* Makes it 1 on the triangle. */
void tt_shell_set(tt_shell *shell, uint32_t a, uint32_t b, uint32_t c);
void tt_shell_add(tt_shell *sum, const tt_shell *term);

#endif
