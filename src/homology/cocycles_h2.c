#include "homology/cocycles_h2.h"

/* Both ends of an edge share its row. NULL if memory ran out. */
static tt_word *own_row(tt_cocycle_h2 *cocycle, uint32_t a, uint32_t b) {
    if (cocycle->arena.failed)
        return NULL;
    tt_word ***rows = cocycle->rows;
    if (!rows[a])
        rows[a] = TT_NEW(&cocycle->arena, tt_word *, cocycle->vertex_count);
    if (!rows[b])
        rows[b] = TT_NEW(&cocycle->arena, tt_word *, cocycle->vertex_count);
    if (!rows[a] || !rows[b])
        return NULL;
    if (!rows[a][b])
        rows[a][b] = rows[b][a] =
            TT_NEW(&cocycle->arena, tt_word, tt_words_for(cocycle->vertex_count));
    return rows[a][b];
}

tt_cocycle_h2 tt_h2_create(tt_simplex birth, size_t vertex_count, const tt_word *empty_row) {
    tt_cocycle_h2 cocycle = {.birth = birth, .vertex_count = vertex_count, .empty_row = empty_row};
    cocycle.rows = TT_NEW(&cocycle.arena, tt_word **, vertex_count);
    tt_h2_set(&cocycle, birth.vertices[0], birth.vertices[1], birth.vertices[2]);
    return cocycle;
}

static void set_on_edge(tt_cocycle_h2 *cocycle, uint32_t a, uint32_t b, uint32_t apex) {
    tt_word *row = own_row(cocycle, a, b);
    if (row)
        tt_set_bit(row, apex);
}

void tt_h2_set(tt_cocycle_h2 *cocycle, uint32_t a, uint32_t b, uint32_t c) {
    set_on_edge(cocycle, a, b, c);
    set_on_edge(cocycle, b, c, a);
    set_on_edge(cocycle, c, a, b);
}

void tt_h2_add(tt_cocycle_h2 *sum, const tt_cocycle_h2 *term) {
    for (uint32_t a = 0; a < term->vertex_count; a++)
        for (uint32_t b = 0; term->rows[a] && b < a; b++) {
            tt_word *row = term->rows[a][b] ? own_row(sum, a, b) : NULL;
            for (size_t w = 0; row && w < tt_words_for(term->vertex_count); w++)
                row[w] ^= term->rows[a][b][w];
        }
}
