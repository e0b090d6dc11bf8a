#include "homology/cocycles_h1.h"

#include <stdlib.h>
#include <string.h>

/* What malloc adds to a row, and its entry in a list that doubles as it grows. */
enum { ROW_OVERHEAD = 32 };

static size_t row_bytes(tt_span window) {
    return (window.end - window.first) * sizeof(tt_word) + ROW_OVERHEAD;
}

static size_t cocycle_bytes(const tt_cocycles *all) {
    return sizeof(tt_cocycle) + all->page_count * sizeof(tt_word **);
}

bool tt_cocycles_init(tt_cocycles *all, size_t vertex_count, tt_arena *arena) {
    all->page_count = (vertex_count + TT_PAGE - 1) / TT_PAGE;
    all->empty_row = TT_NEW(arena, tt_word, tt_words_for(vertex_count) + TT_WORDS_AT_ONCE);
    all->empty_page = TT_NEW(arena, tt_word *, TT_PAGE);
    all->at = TT_NEW(arena, tt_vertex_rows, vertex_count);
    if (arena->failed)
        return false;
    all->vertex_count = vertex_count;
    for (size_t i = 0; i < TT_PAGE; i++)
        all->empty_page[i] = all->empty_row;
    return true;
}

void tt_cocycles_clear(tt_cocycles *all) {
    for (size_t vertex = 0; vertex < all->vertex_count; vertex++) {
        tt_vertex_rows *at_vertex = &all->at[vertex];
        while (at_vertex->touching.count > 0)
            tt_cocycle_destroy(all, *(tt_cocycle **)at_vertex->touching.items);
        free(at_vertex->touching.items);
        free(at_vertex->neighbours);
    }
}

static bool widen_row(tt_word **row, tt_span from, tt_span to) {
    tt_word *wider = calloc(to.end - to.first, sizeof *wider);
    if (!wider)
        return false;
    if (*row)
        memcpy(wider + (from.first - to.first), *row, (from.end - from.first) * sizeof *wider);
    free(*row);
    *row = wider;
    return true;
}

bool tt_widen_window(tt_cocycles *all, size_t vertex, tt_span others) {
    tt_vertex_rows *at_vertex = &all->at[vertex];
    const tt_span window = {others.first / TT_WORD_BITS / TT_WORDS_AT_ONCE * TT_WORDS_AT_ONCE,
                            tt_round_up(tt_words_for(others.end), TT_WORDS_AT_ONCE)};
    if (window.first == at_vertex->window.first && window.end == at_vertex->window.end)
        return true;
    bool ok = widen_row(&at_vertex->neighbours, at_vertex->window, window);
    tt_cocycle **touching = at_vertex->touching.items;
    for (size_t i = 0; ok && i < at_vertex->touching.count; i++)
        ok = widen_row(&touching[i]->pages[vertex / TT_PAGE][vertex % TT_PAGE], at_vertex->window,
                       window);
    all->bytes +=
        (1 + at_vertex->touching.count) * (row_bytes(window) - row_bytes(at_vertex->window));
    at_vertex->window = window;
    return ok;
}

/* The cocycle's own row at `vertex`, made if need be. */
static tt_word *own_row(tt_cocycles *all, tt_cocycle *cocycle, size_t vertex) {
    if (tt_row_of(cocycle, vertex) != all->empty_row)
        return tt_row_of(cocycle, vertex);
    tt_word ***page = &cocycle->pages[vertex / TT_PAGE];
    if (*page == all->empty_page) {
        tt_word **own = malloc(TT_PAGE * sizeof *own);
        if (!own)
            return NULL;
        memcpy(own, all->empty_page, TT_PAGE * sizeof *own);
        *page = own;
        all->bytes += TT_PAGE * sizeof *own;
    }
    tt_vertex_rows *at_vertex = &all->at[vertex];
    tt_word *row = calloc(at_vertex->window.end - at_vertex->window.first, sizeof *row);
    tt_cocycle **entry = row ? TT_APPEND(&at_vertex->touching, tt_cocycle *) : NULL;
    if (!entry) {
        free(row);
        return NULL;
    }
    *entry = cocycle;
    all->bytes += row_bytes(at_vertex->window);
    (*page)[vertex % TT_PAGE] = row;
    return row;
}

bool tt_cocycle_create(tt_cocycles *all, uint32_t birth, uint32_t a, uint32_t b) {
    tt_cocycle *cocycle = malloc(cocycle_bytes(all));
    if (!cocycle)
        return false;
    cocycle->birth = birth;
    cocycle->checked = 0;
    all->count++;
    all->bytes += cocycle_bytes(all);
    for (size_t page = 0; page < all->page_count; page++)
        cocycle->pages[page] = all->empty_page;
    if (tt_cocycle_set(all, cocycle, a, b))
        return true; // NOLINT(clang-analyzer-unix.Malloc): the vertices' lists now own it
    tt_cocycle_destroy(all, cocycle);
    return false;
}

/* The first vertex from `from` on that the cocycle touches, or one past the last. */
static size_t next_touched(const tt_cocycles *all, const tt_cocycle *cocycle, size_t from) {
    while (from < all->vertex_count && tt_row_of(cocycle, from) == all->empty_row)
        from += cocycle->pages[from / TT_PAGE] == all->empty_page ? TT_PAGE - from % TT_PAGE : 1;
    return from;
}

void tt_cocycle_destroy(tt_cocycles *all, tt_cocycle *cocycle) {
    for (size_t vertex = next_touched(all, cocycle, 0); vertex < all->vertex_count;
         vertex = next_touched(all, cocycle, vertex + 1)) {
        tt_list *list = &all->at[vertex].touching;
        tt_cocycle **entries = list->items;
        size_t place = 0;
        while (entries[place] != cocycle)
            place++;
        list->count--;
        entries[place] = entries[list->count];
        free(tt_row_of(cocycle, vertex));
        all->bytes -= row_bytes(all->at[vertex].window);
    }
    for (size_t page = 0; page < all->page_count; page++)
        if (cocycle->pages[page] != all->empty_page) {
            free(cocycle->pages[page]);
            all->bytes -= TT_PAGE * sizeof(tt_word *);
        }
    all->count--;
    all->bytes -= cocycle_bytes(all);
    free(cocycle);
}

bool tt_cocycle_set(tt_cocycles *all, tt_cocycle *cocycle, uint32_t a, uint32_t b) {
    tt_word *row_a = own_row(all, cocycle, a), *row_b = own_row(all, cocycle, b);
    if (!row_a || !row_b)
        return false;
    tt_set_bit(row_a, tt_place_in(all, a, b));
    tt_set_bit(row_b, tt_place_in(all, b, a));
    return true;
}

bool tt_cocycle_add(tt_cocycles *all, tt_cocycle *sum, const tt_cocycle *term) {
    for (size_t vertex = next_touched(all, term, 0); vertex < all->vertex_count;
         vertex = next_touched(all, term, vertex + 1)) {
        tt_word *row = own_row(all, sum, vertex);
        const tt_word *added = tt_row_of(term, vertex);
        const tt_span window = all->at[vertex].window;
        if (!row)
            return false;
        for (size_t w = 0; w < window.end - window.first; w++)
            row[w] ^= added[w];
    }
    return true;
}
