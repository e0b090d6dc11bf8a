/* The sweep's graph and its living classes, each a symmetric matrix of bits. A class is a cocycle
 * over Z/2, and has only the rows of the vertices that it touches, so a small loop costs little. A
 * row has only the words of its vertex's window, outside which no neighbour lies. */
#ifndef TT_COCYCLES_H1_H
#define TT_COCYCLES_H1_H

#include "homology/bits.h"

/* Windows begin and end at multiples of this many words. */
enum { TT_WORDS_AT_ONCE = 4, TT_PAGE = 256 };

typedef struct tt_cocycle {
    uint32_t birth;    /* the rank of the edge that created it */
    uint32_t checked;  /* the end of the last batch that it was checked against */
    tt_word **pages[]; /* of TT_PAGE rows each; the shared empty page or row where it has none */
} tt_cocycle;

typedef struct tt_vertex_rows {
    tt_span window;      /* in words */
    tt_word *neighbours; /* its row of the graph */
    tt_list touching;    /* the cocycles (tt_cocycle *) that have a row here */
} tt_vertex_rows;

typedef struct tt_cocycles {
    size_t vertex_count, page_count, count;
    size_t bytes; /* that the rows and the cocycles take */
    tt_word *empty_row, **empty_page;
    tt_vertex_rows *at; /* per vertex */
} tt_cocycles;

/* Here and below, false means that memory ran out. The windows start empty. */
bool tt_cocycles_init(tt_cocycles *all, size_t vertex_count, tt_arena *arena);

/* Frees the rows, and the cocycles that still live. Accepts a struct that is all zeros. */
void tt_cocycles_clear(tt_cocycles *all);

/* Widens a vertex's window to the vertices `others`, which include all that it covered before. */
bool tt_widen_window(tt_cocycles *all, size_t vertex, tt_span others);

static inline tt_word *tt_row_of(const tt_cocycle *cocycle, size_t vertex) {
    return cocycle->pages[vertex / TT_PAGE][vertex % TT_PAGE];
}

/* The place of `other` in the rows of `vertex`. */
static inline size_t tt_place_in(const tt_cocycles *all, size_t vertex, size_t other) {
    return other - all->at[vertex].window.first * TT_WORD_BITS;
}

static inline bool tt_value_on(const tt_cocycles *all, const tt_cocycle *cocycle, size_t a,
                               size_t b) {
    return tt_bit(tt_row_of(cocycle, a), tt_place_in(all, a, b));
}

/* A new class that is 1 on the edge (a, b) alone. */
bool tt_cocycle_create(tt_cocycles *all, uint32_t birth, uint32_t a, uint32_t b);
void tt_cocycle_destroy(tt_cocycles *all, tt_cocycle *cocycle);

/* Makes the cocycle 1 on the edge (a, b). */
bool tt_cocycle_set(tt_cocycles *all, tt_cocycle *cocycle, uint32_t a, uint32_t b);
bool tt_cocycle_add(tt_cocycles *all, tt_cocycle *sum, const tt_cocycle *term);

#endif
