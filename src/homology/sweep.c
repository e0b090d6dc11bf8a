/* A living cocycle must vanish on every triangle, so the sum of its two other sides has to be
 * the same across the lune, and that sum is its value on the new edge. Where the lune disagrees,
 * the youngest such class dies, and is added into the others to mend them. */
#include "homology/sweep.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/lanes.h"
#include "base/work.h"
#include "homology/cocycles.h"
#include "homology/growth.h"

typedef tt_word words
    __attribute__((vector_size(TT_WORDS_AT_ONCE * sizeof(tt_word)), may_alias, aligned(8)));

/* A class, and the first triangle of the batch on which it does not vanish. */
typedef struct conflict {
    tt_cocycle *cocycle;
    uint64_t order;
    uint32_t edge, apex;
} conflict;

typedef struct sweep {
    tt_filtration *filtration;
    uint32_t first, end; /* the batch */
    uint32_t *parents;   /* a union-find forest of the components */
    tt_cocycles living;
    tt_list conflicts;
    tt_list *pairs;
    bool failed;
} sweep;

static uint32_t root_of(uint32_t *parents, uint32_t vertex) {
    while (parents[vertex] != vertex)
        vertex = parents[vertex] = parents[parents[vertex]];
    return vertex;
}

static bool joins_components(sweep *s, tt_edge edge) {
    const uint32_t a = root_of(s->parents, edge.high), b = root_of(s->parents, edge.low);
    s->parents[a] = b;
    return a != b;
}

/* The classes with a row at either end of the edge, by number, and NULL after the last. One that
 * touches both ends comes twice, which no caller minds. */
static tt_cocycle *class_near(const sweep *s, tt_edge edge, size_t number) {
    const tt_list *list = &s->living.at[edge.high].touching;
    if (number >= list->count) {
        number -= list->count;
        list = &s->living.at[edge.low].touching;
    }
    return number < list->count ? ((tt_cocycle **)list->items)[number] : NULL;
}

/* The words that the windows of an edge's ends share, and so all of its lune. */
typedef struct overlap {
    size_t first, count, skipped; /* the last, of the low end's row; the high end's begins there */
    const tt_word *high, *low;    /* the ends' neighbours */
} overlap;

static overlap overlap_of(const sweep *s, tt_edge edge) {
    const tt_vertex_rows *high = &s->living.at[edge.high], *low = &s->living.at[edge.low];
    const size_t skipped = high->window.first - low->window.first;
    return (overlap){high->window.first, low->window.end - high->window.first, skipped,
                     high->neighbours, low->neighbours + skipped};
}

static inline bool has_lune(overlap o) {
    words any = {0};
    for (size_t w = 0; w < o.count; w += TT_WORDS_AT_ONCE)
        any |= *(const words *)(o.high + w) & *(const words *)(o.low + w);
    return any[0] | any[1] | any[2] | any[3];
}

/* The common case, which needs no order among triangles: a lone edge whose lune agrees for every
 * class. Returns false, having done no harm, otherwise. */
TT_CLONED static bool extend_by_agreement(sweep *s, tt_edge edge) {
    const overlap o = overlap_of(s, edge);
    if (edge.length <= s->filtration->last_birth && !has_lune(o))
        return false;
    tt_cocycle *cocycle;
    for (size_t i = 0; (cocycle = class_near(s, edge, i)); i++) {
        if (cocycle->checked == s->end)
            continue;
        const tt_word *a = tt_row_of(cocycle, edge.high),
                      *b = tt_row_of(cocycle, edge.low) + o.skipped;
        words ones = {0}, zeros = {0};
        for (size_t w = 0; w < o.count; w += TT_WORDS_AT_ONCE) {
            const words lune = *(const words *)(o.high + w) & *(const words *)(o.low + w);
            const words sums = *(const words *)(a + w) ^ *(const words *)(b + w);
            ones |= lune & sums;
            zeros |= lune & ~sums;
        }
        const bool one = ones[0] | ones[1] | ones[2] | ones[3];
        if (one && (zeros[0] | zeros[1] | zeros[2] | zeros[3]))
            return false;
        cocycle->checked = s->end;
        if (one)
            s->failed |= !tt_cocycle_set(&s->living, cocycle, edge.high, edge.low);
    }
    return true;
}

/* The edge extends the spanning tree, bears a class, or takes its values from its first triangle.
 */
static void admit(sweep *s, uint32_t rank) {
    const tt_edge edge = s->filtration->edges[rank];
    if (joins_components(s, edge))
        return;
    const uint32_t apex = tt_apparent_apex(s->filtration, rank);
    if (apex == TT_NONE) {
        s->failed |= !tt_cocycle_create(&s->living, rank, edge.high, edge.low);
        return;
    }
    tt_cocycle *cocycle;
    for (size_t i = 0; (cocycle = class_near(s, edge, i)); i++)
        if (tt_value_on(&s->living, cocycle, edge.high, apex) !=
            tt_value_on(&s->living, cocycle, edge.low, apex))
            s->failed |= !tt_cocycle_set(&s->living, cocycle, edge.high, edge.low);
}

/* Its apex is TT_NONE if the class vanishes on all the batch's triangles. */
static conflict first_conflict(sweep *s, tt_cocycle *cocycle) {
    conflict first = {.cocycle = cocycle, .apex = TT_NONE};
    for (uint32_t rank = s->first; rank < s->end; rank++) {
        const tt_edge edge = s->filtration->edges[rank];
        const tt_word *a = tt_row_of(cocycle, edge.high), *b = tt_row_of(cocycle, edge.low);
        if (a == b) /* only the empty row is shared */
            continue;
        const overlap o = overlap_of(s, edge);
        const tt_word value =
            tt_value_on(&s->living, cocycle, edge.high, edge.low) ? ~(tt_word)0 : 0;
        for (size_t w = 0; w < o.count; w++)
            for (tt_word odd = o.high[w] & o.low[w] & (a[w] ^ b[o.skipped + w] ^ value); odd;
                 odd &= odd - 1) {
                const uint32_t apex = tt_lowest_bit(o.first + w, odd);
                const uint64_t order = tt_triangle_order(s->filtration, rank, apex);
                if (first.apex == TT_NONE || order < first.order)
                    first = (conflict){cocycle, order, rank, apex};
            }
    }
    return first;
}

static void list_conflicts(sweep *s) {
    for (uint32_t rank = s->first; rank < s->end; rank++) {
        tt_cocycle *cocycle;
        for (size_t i = 0; (cocycle = class_near(s, s->filtration->edges[rank], i)); i++) {
            if (cocycle->checked == s->end)
                continue;
            cocycle->checked = s->end;
            const conflict found = first_conflict(s, cocycle);
            if (found.apex == TT_NONE)
                continue;
            conflict *entry = TT_APPEND(&s->conflicts, conflict);
            s->failed |= !entry;
            if (entry)
                *entry = found;
        }
    }
}

/* Removes and returns the youngest class in conflict with the earliest triangle. */
static conflict take_victim(tt_list *list) {
    conflict *conflicts = list->items, *chosen = conflicts;
    for (conflict *c = conflicts + 1; c < conflicts + list->count; c++)
        if (c->order < chosen->order ||
            (c->order == chosen->order && c->cocycle->birth > chosen->cocycle->birth))
            chosen = c;
    const conflict victim = *chosen;
    *chosen = conflicts[--list->count];
    return victim;
}

static void end_class(sweep *s, tt_cocycle *cocycle, tt_simplex death) {
    tt_pair *pair = TT_APPEND(s->pairs, tt_pair);
    s->failed |= !pair;
    if (pair)
        *pair = (tt_pair){tt_edge_simplex(s->filtration, cocycle->birth), death};
    tt_cocycle_destroy(&s->living, cocycle);
}

static void kill_one_class(sweep *s) {
    const conflict victim = take_victim(&s->conflicts);
    conflict *conflicts = s->conflicts.items;
    for (size_t i = s->conflicts.count; i-- > 0;) {
        if (conflicts[i].order != victim.order)
            continue;
        s->failed |= !tt_cocycle_add(&s->living, conflicts[i].cocycle, victim.cocycle);
        conflicts[i] = first_conflict(s, conflicts[i].cocycle);
        if (conflicts[i].apex == TT_NONE)
            conflicts[i] = conflicts[--s->conflicts.count];
    }
    end_class(s, victim.cocycle,
              tt_cone(s->filtration, tt_edge_simplex(s->filtration, victim.edge), victim.apex));
}

static void join(const tt_cocycles *all, tt_edge edge) {
    tt_set_bit(all->at[edge.high].neighbours, tt_place_in(all, edge.high, edge.low));
    tt_set_bit(all->at[edge.low].neighbours, tt_place_in(all, edge.low, edge.high));
}

static void enter_batch(sweep *s) {
    const tt_edge *edges = s->filtration->edges;
    const bool agreed = s->end == s->first + 1 && extend_by_agreement(s, edges[s->first]);
    for (uint32_t rank = s->first; rank < s->end; rank++)
        join(&s->living, edges[rank]);
    if (agreed)
        return;
    for (uint32_t rank = s->first; rank < s->end; rank++)
        admit(s, rank);
    list_conflicts(s);
    while (s->conflicts.count > 0 && !s->failed)
        kill_one_class(s);
}

static bool is_over(const sweep *s, double length) {
    return s->living.count == 0 && length > s->filtration->last_birth;
}

/* Enters the edges that the filtration has so far. */
static topotip_status catch_up(sweep *s) {
    const tt_filtration *f = s->filtration;
    for (size_t vertex = 0; vertex < f->vertex_count && s->first < f->edge_count; vertex++)
        if (!tt_widen_window(&s->living, vertex,
                             f->ranks ? (tt_span){0, f->vertex_count}
                                      : tt_band_of(f, vertex, f->radius)))
            return TOPOTIP_NO_MEMORY;
    for (; s->first < f->edge_count && !is_over(s, f->edges[s->first].length); s->first = s->end) {
        s->end = f->ties == TOPOTIP_TIES_INDEX ? tt_batch_end(f, s->first) : s->first + 1;
        enter_batch(s);
        if (s->failed || tt_is_cancelled(f->settings))
            return s->failed ? TOPOTIP_NO_MEMORY : TOPOTIP_CANCELLED;
    }
    return TOPOTIP_OK;
}

static topotip_status run_sweep(sweep *s, tt_arena *arena) {
    tt_filtration *f = s->filtration;
    s->parents = TT_NEW(arena, uint32_t, f->vertex_count);
    if (!tt_cocycles_init(&s->living, f->vertex_count, arena))
        return TOPOTIP_NO_MEMORY;
    for (uint32_t vertex = 0; vertex < f->vertex_count; vertex++)
        s->parents[vertex] = vertex;
    TT_TRY(catch_up(s));
    while (!f->complete && !is_over(s, f->radius)) {
        TT_TRY(tt_grow_filtration(f));
        TT_TRY(catch_up(s));
    }
    for (const tt_vertex_rows *v = s->living.at; v < s->living.at + f->vertex_count; v++)
        while (v->touching.count > 0)
            end_class(s, *(tt_cocycle **)v->touching.items, (tt_simplex){0});
    return s->failed ? TOPOTIP_NO_MEMORY : TOPOTIP_OK;
}

topotip_status tt_sweep(tt_filtration *filtration, tt_list *pairs) {
    tt_arena arena = {0};
    sweep s = {.filtration = filtration, .pairs = pairs};
    const topotip_status status = run_sweep(&s, &arena);
    tt_cocycles_clear(&s.living);
    free(s.conflicts.items);
    tt_release(arena);
    return status;
}
