/* A living cocycle must vanish on every triangle, so the sum of its two other sides has to be
 * the same across the lune, and that sum is its value on the new edge. Where the lune disagrees,
 * the youngest such class dies, and is added into the others to mend them. */
#include "homology/sweep.h"

#include <stdlib.h>

#include "homology/cocycles.h"

/* A class, and the first triangle of the batch on which it does not vanish. */
typedef struct conflict {
    tt_cocycle *cocycle;
    uint64_t order;
    uint32_t edge, apex;
} conflict;

typedef struct sweep {
    const tt_filtration *filtration;
    uint32_t first, end; /* the batch */
    tt_graph graph;
    uint32_t *parents; /* a union-find forest of the components */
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
    const tt_list *list = &s->living.touching[edge.high];
    if (number >= list->count) {
        number -= list->count;
        list = &s->living.touching[edge.low];
    }
    return number < list->count ? ((tt_cocycle **)list->items)[number] : NULL;
}

/* The common case, which needs no order among triangles: a lone edge whose lune agrees for every
 * class. Returns false, having done no harm, otherwise. */
static bool extend_by_agreement(sweep *s, tt_edge edge) {
    if (!tt_find_lune(&s->graph, edge))
        return false;
    tt_cocycle *cocycle;
    for (size_t i = 0; (cocycle = class_near(s, edge, i)); i++) {
        if (cocycle->checked == s->end)
            continue;
        const tt_word *a = cocycle->rows[edge.high], *b = cocycle->rows[edge.low];
        tt_word ones = 0, zeros = 0;
        for (size_t w = 0; w < s->living.words; w++) {
            ones |= s->graph.lune[w] & (a[w] ^ b[w]);
            zeros |= s->graph.lune[w] & ~(a[w] ^ b[w]);
        }
        if (ones && zeros)
            return false;
        cocycle->checked = s->end;
        if (ones)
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
        if (tt_bit(cocycle->rows[edge.high], apex) != tt_bit(cocycle->rows[edge.low], apex))
            s->failed |= !tt_cocycle_set(&s->living, cocycle, edge.high, edge.low);
}

/* Its apex is TT_NONE if the class vanishes on all the batch's triangles. */
static conflict first_conflict(sweep *s, tt_cocycle *cocycle) {
    conflict first = {.cocycle = cocycle, .apex = TT_NONE};
    for (uint32_t rank = s->first; rank < s->end; rank++) {
        const tt_edge edge = s->filtration->edges[rank];
        const tt_word *a = cocycle->rows[edge.high], *b = cocycle->rows[edge.low];
        if (a == b || !tt_find_lune(&s->graph, edge)) /* only the empty row is shared */
            continue;
        const tt_word value = tt_bit(a, edge.low) ? ~(tt_word)0 : 0;
        for (size_t w = 0; w < s->living.words; w++)
            for (tt_word odd = s->graph.lune[w] & (a[w] ^ b[w] ^ value); odd; odd &= odd - 1) {
                const uint32_t apex = tt_lowest_bit(w, odd);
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

static void enter_batch(sweep *s) {
    const tt_edge *edges = s->filtration->edges;
    for (uint32_t rank = s->first; rank < s->end; rank++)
        tt_join(&s->graph, edges[rank]);
    if (s->end == s->first + 1 && extend_by_agreement(s, edges[s->first]))
        return;
    for (uint32_t rank = s->first; rank < s->end; rank++)
        admit(s, rank);
    list_conflicts(s);
    while (s->conflicts.count > 0 && !s->failed)
        kill_one_class(s);
}

topotip_status tt_sweep(const tt_filtration *filtration, tt_list *pairs) {
    const size_t n = filtration->vertex_count;
    tt_arena arena = {0};
    sweep s = {.filtration = filtration, .pairs = pairs};
    tt_cocycles_init(&s.living, n, &arena);
    s.graph = tt_new_graph(n, &arena);
    s.parents = TT_NEW(&arena, uint32_t, n);
    s.failed = arena.failed;
    for (uint32_t vertex = 0; vertex < n && !s.failed; vertex++)
        s.parents[vertex] = vertex;
    for (; s.first < filtration->edge_count && !s.failed; s.first = s.end) {
        s.end = tt_batch_end(filtration, s.first);
        enter_batch(&s);
    }
    for (size_t vertex = 0; vertex < n && !s.failed; vertex++)
        while (s.living.touching[vertex].count > 0)
            end_class(&s, *(tt_cocycle **)s.living.touching[vertex].items, (tt_simplex){0});
    tt_cocycles_clear(&s.living);
    free(s.conflicts.items);
    tt_release(arena);
    return s.failed ? TOPOTIP_NO_MEMORY : TOPOTIP_OK;
}
