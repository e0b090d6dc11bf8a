#include "homology/cocycles.h"

#include <stdlib.h>

bool tt_cocycles_init(tt_cocycles *all, size_t vertex_count, tt_arena *arena) {
    all->words = tt_words_for(vertex_count);
    all->empty_row = TT_NEW(arena, tt_word, all->words);
    all->touching = TT_NEW(arena, tt_list, vertex_count);
    all->vertex_count = arena->failed ? 0 : vertex_count;
    return !arena->failed;
}

void tt_cocycles_clear(tt_cocycles *all) {
    for (size_t vertex = 0; vertex < all->vertex_count; vertex++) {
        tt_list *list = &all->touching[vertex];
        while (list->count > 0)
            tt_cocycle_destroy(all, ((tt_cocycle **)list->items)[0]);
        free(list->items);
    }
}

/* The cocycle's own row at `vertex`, made if need be. */
static tt_word *own_row(tt_cocycles *all, tt_cocycle *cocycle, size_t vertex) {
    if (cocycle->rows[vertex] != all->empty_row)
        return cocycle->rows[vertex];
    tt_word *row = calloc(all->words, sizeof *row);
    tt_cocycle **entry = row ? TT_APPEND(&all->touching[vertex], tt_cocycle *) : NULL;
    if (!entry) {
        free(row);
        return NULL;
    }
    *entry = cocycle;
    cocycle->rows[vertex] = row;
    return row;
}

bool tt_cocycle_create(tt_cocycles *all, uint32_t birth, uint32_t a, uint32_t b) {
    tt_cocycle *cocycle = malloc(sizeof *cocycle + all->vertex_count * sizeof(tt_word *));
    if (!cocycle)
        return false;
    cocycle->birth = birth;
    cocycle->checked = 0;
    for (size_t vertex = 0; vertex < all->vertex_count; vertex++)
        cocycle->rows[vertex] = all->empty_row;
    if (tt_cocycle_set(all, cocycle, a, b))
        return true; // NOLINT(clang-analyzer-unix.Malloc): the vertices' lists now own it
    tt_cocycle_destroy(all, cocycle);
    return false;
}

void tt_cocycle_destroy(tt_cocycles *all, tt_cocycle *cocycle) {
    for (size_t vertex = 0; vertex < all->vertex_count; vertex++) {
        if (cocycle->rows[vertex] == all->empty_row)
            continue;
        tt_list *list = &all->touching[vertex];
        tt_cocycle **entries = list->items;
        size_t place = 0;
        while (entries[place] != cocycle)
            place++;
        entries[place] = entries[--list->count];
        free(cocycle->rows[vertex]);
    }
    free(cocycle);
}

bool tt_cocycle_set(tt_cocycles *all, tt_cocycle *cocycle, uint32_t a, uint32_t b) {
    tt_word *row_a = own_row(all, cocycle, a), *row_b = own_row(all, cocycle, b);
    if (!row_a || !row_b)
        return false;
    tt_set_bit(row_a, b);
    tt_set_bit(row_b, a);
    return true;
}

bool tt_cocycle_add(tt_cocycles *all, tt_cocycle *sum, const tt_cocycle *term) {
    for (size_t vertex = 0; vertex < all->vertex_count; vertex++) {
        if (term->rows[vertex] == all->empty_row)
            continue;
        tt_word *row = own_row(all, sum, vertex);
        if (!row)
            return false;
        for (size_t w = 0; w < all->words; w++)
            row[w] ^= term->rows[vertex][w];
    }
    return true;
}
