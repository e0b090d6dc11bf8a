#include "homology/shells.h"

/* Both ends of an edge share its row. NULL if memory ran out. */
static tt_word *own_row(tt_shell *shell, uint32_t a, uint32_t b) {
    if (shell->arena.failed)
        return NULL;
    tt_word ***rows = shell->rows;
    if (!rows[a])
        rows[a] = TT_NEW(&shell->arena, tt_word *, shell->vertex_count);
    if (!rows[b])
        rows[b] = TT_NEW(&shell->arena, tt_word *, shell->vertex_count);
    if (!rows[a] || !rows[b])
        return NULL;
    if (!rows[a][b])
        rows[a][b] = rows[b][a] = TT_NEW(&shell->arena, tt_word, tt_words_for(shell->vertex_count));
    return rows[a][b];
}

tt_shell tt_new_shell(tt_simplex birth, size_t vertex_count, const tt_word *empty_row) {
    tt_shell shell = {.birth = birth, .vertex_count = vertex_count, .empty_row = empty_row};
    shell.rows = TT_NEW(&shell.arena, tt_word **, vertex_count);
    tt_shell_set(&shell, birth.vertices[0], birth.vertices[1], birth.vertices[2]);
    return shell;
}

void tt_shell_set(tt_shell *shell, uint32_t a, uint32_t b, uint32_t c) {
    const uint32_t corners[] = {a, b, c, a, b};
    for (size_t i = 0; i < 3; i++) {
        tt_word *row = own_row(shell, corners[i], corners[i + 1]);
        if (row)
            tt_set_bit(row, corners[i + 2]);
    }
}

void tt_shell_add(tt_shell *sum, const tt_shell *term) {
    for (uint32_t a = 0; a < term->vertex_count; a++)
        for (uint32_t b = 0; term->rows[a] && b < a; b++) {
            tt_word *row = term->rows[a][b] ? own_row(sum, a, b) : NULL;
            for (size_t w = 0; row && w < tt_words_for(term->vertex_count); w++)
                row[w] ^= term->rows[a][b][w];
        }
}
