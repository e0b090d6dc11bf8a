#include "homology/cocycles_h2.h"

/* What the arena and malloc add to a block. */
enum { BLOCK_OVERHEAD = 88 };

static void *allocate(tt_cocycle_h2 *cocycle, size_t count, size_t size) {
    cocycle->bytes += count * size + BLOCK_OVERHEAD;
    *cocycle->total_bytes += count * size + BLOCK_OVERHEAD;
    return tt_allocate(&cocycle->arena, count, size);
}

/* Both ends of an edge share its row. NULL if memory ran out. */
static tt_word *own_row(tt_cocycle_h2 *cocycle, uint32_t a, uint32_t b) {
    if (cocycle->arena.failed)
        return NULL;
    tt_word ***rows = cocycle->rows;
    if (!rows[a])
        rows[a] = allocate(cocycle, cocycle->vertex_count, sizeof(tt_word *));
    if (!rows[b])
        rows[b] = allocate(cocycle, cocycle->vertex_count, sizeof(tt_word *));
    if (!rows[a] || !rows[b])
        return NULL;
    if (!rows[a][b])
        rows[a][b] = rows[b][a] =
            allocate(cocycle, tt_words_for(cocycle->vertex_count), sizeof(tt_word));
    return rows[a][b];
}

tt_cocycle_h2 tt_h2_create(tt_simplex birth, size_t vertex_count, const tt_word *empty_row,
                           size_t *total_bytes) {
    tt_cocycle_h2 cocycle = {.birth = birth,
                             .vertex_count = vertex_count,
                             .empty_row = empty_row,
                             .total_bytes = total_bytes};
    cocycle.rows = allocate(&cocycle, vertex_count, sizeof(tt_word **));
    tt_h2_set(&cocycle, birth.vertices[0], birth.vertices[1], birth.vertices[2]);
    return cocycle;
}

void tt_h2_destroy(tt_cocycle_h2 *cocycle) {
    *cocycle->total_bytes -= cocycle->bytes;
    tt_release(cocycle->arena);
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
