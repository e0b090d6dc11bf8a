/* Persistent cohomology over Z/2. An edge's lune is the common neighbours of its ends, one per
 * triangle on it. A cocycle sums to 0 round every triangle, so the sum of the other two sides must
 * be the same across the lune, and is the cocycle's value on the new edge. Where the sums differ,
 * the youngest such class dies, and is added to the others, which makes them cocycles again. */
#include "homology/sweep_h1.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/simd.h"
#include "base/union_find.h"
#include "base/work.h"
#include "homology/cocycles_h1.h"
#include "homology/incremental.h"

typedef tt_word words
    __attribute__((vector_size(TT_WORDS_AT_ONCE * sizeof(tt_word)), may_alias, aligned(8)));

/* A class, and the first triangle of the batch on which it does not vanish. */
typedef struct conflict {
    tt_cocycle *cocycle;
    uint64_t order;
    uint32_t edge, apex;
} conflict;

typedef struct sweep_state {
    tt_filtration *filtration;
    uint32_t first, end; /* the batch */
    uint32_t *parents;   /* a union-find forest of the components */
    tt_cocycles living;
    tt_list conflicts;
    tt_list *pairs;
    bool failed;
} sweep_state;

/* Whether the living classes have outgrown the memory. In many dimensions they can take far more
 * than the edges. */
static bool is_crowded(sweep_state *sweep) {
    sweep->filtration->class_bytes = (double)sweep->living.bytes;
    return !tt_has_room(sweep->filtration, 0);
}

static bool joins_components(sweep_state *sweep, tt_edge edge) {
    const uint32_t a = tt_find_root(sweep->parents, edge.high);
    const uint32_t b = tt_find_root(sweep->parents, edge.low);
    sweep->parents[a] = b;
    return a != b;
}

/* The classes with a row at either end of the edge. One that touches both ends is listed twice,
 * which is harmless. The count grows when a class gets a new row. */
static size_t classes_near(const sweep_state *sweep, tt_edge edge) {
    return sweep->living.at[edge.high].touching.count + sweep->living.at[edge.low].touching.count;
}

static tt_cocycle *class_near(const sweep_state *sweep, tt_edge edge, size_t number) {
    const tt_list *high = &sweep->living.at[edge.high].touching,
                  *low = &sweep->living.at[edge.low].touching;
    if (number < high->count)
        return ((tt_cocycle **)high->items)[number];
    return ((tt_cocycle **)low->items)[number - high->count];
}

static void set_on_edge(sweep_state *sweep, tt_cocycle *cocycle, tt_edge edge) {
    if (!tt_cocycle_set(&sweep->living, cocycle, edge.high, edge.low))
        sweep->failed = true;
}

/* The words that the windows of an edge's ends share, and so all of its lune. */
typedef struct overlap {
    size_t first, count; /* words */
    size_t skipped; /* words of the low end's row before `first`, where the high end's begins */
    const tt_word *high, *low; /* the ends' neighbours */
} overlap;

static overlap overlap_of(const sweep_state *sweep, tt_edge edge) {
    const tt_vertex_rows *high = &sweep->living.at[edge.high], *low = &sweep->living.at[edge.low];
    const size_t skipped = high->window.first - low->window.first;
    return (overlap){.first = high->window.first,
                     .count = low->window.end - high->window.first,
                     .skipped = skipped,
                     .high = high->neighbours,
                     .low = low->neighbours + skipped};
}

static inline bool has_lune(overlap shared) {
    words any = {0};
    for (size_t w = 0; w < shared.count; w += TT_WORDS_AT_ONCE)
        any |= *(const words *)(shared.high + w) & *(const words *)(shared.low + w);
    return any[0] | any[1] | any[2] | any[3];
}

/* The common case, which needs no order among triangles: a lone edge whose lune agrees for every
 * class. Otherwise returns false, and the classes that it has extended remain valid. */
TT_CLONED static bool try_fast_extension(sweep_state *sweep, tt_edge edge) {
    const overlap shared = overlap_of(sweep, edge);
    if (edge.length <= sweep->filtration->skeleton.last_join && !has_lune(shared))
        return false;
    for (size_t i = 0; i < classes_near(sweep, edge); i++) {
        tt_cocycle *cocycle = class_near(sweep, edge, i);
        if (cocycle->checked == sweep->end)
            continue;
        const tt_word *a = tt_row_of(cocycle, edge.high),
                      *b = tt_row_of(cocycle, edge.low) + shared.skipped;
        words ones = {0}, zeros = {0};
        for (size_t w = 0; w < shared.count; w += TT_WORDS_AT_ONCE) {
            const words lune = *(const words *)(shared.high + w) & *(const words *)(shared.low + w);
            const words sums = *(const words *)(a + w) ^ *(const words *)(b + w);
            ones |= lune & sums;
            zeros |= lune & ~sums;
        }
        const bool one = ones[0] | ones[1] | ones[2] | ones[3];
        if (one && (zeros[0] | zeros[1] | zeros[2] | zeros[3]))
            return false;
        cocycle->checked = sweep->end;
        if (one)
            set_on_edge(sweep, cocycle, edge);
    }
    return true;
}

/* The edge extends the spanning tree, creates a class, or takes its values from its
 * first triangle. */
static void add_edge(sweep_state *sweep, uint32_t rank) {
    const tt_edge edge = sweep->filtration->edges[rank];
    if (joins_components(sweep, edge))
        return;
    const uint32_t apex = tt_apparent_apex(sweep->filtration, rank);
    if (apex == TT_NONE) {
        if (!tt_cocycle_create(&sweep->living, rank, edge.high, edge.low))
            sweep->failed = true;
        return;
    }
    for (size_t i = 0; i < classes_near(sweep, edge); i++) {
        tt_cocycle *cocycle = class_near(sweep, edge, i);
        if (tt_value_on(&sweep->living, cocycle, edge.high, apex) !=
            tt_value_on(&sweep->living, cocycle, edge.low, apex))
            set_on_edge(sweep, cocycle, edge);
    }
}

/* Its apex is TT_NONE if the class vanishes on all the batch's triangles. */
static conflict first_conflict(sweep_state *sweep, tt_cocycle *cocycle) {
    conflict first = {.cocycle = cocycle, .apex = TT_NONE};
    for (uint32_t rank = sweep->first; rank < sweep->end; rank++) {
        const tt_edge edge = sweep->filtration->edges[rank];
        const tt_word *a = tt_row_of(cocycle, edge.high), *b = tt_row_of(cocycle, edge.low);
        if (a == b) /* only the empty row is shared */
            continue;
        const overlap shared = overlap_of(sweep, edge);
        const tt_word value =
            tt_value_on(&sweep->living, cocycle, edge.high, edge.low) ? ~(tt_word)0 : 0;
        for (size_t w = 0; w < shared.count; w++) {
            const tt_word lune = shared.high[w] & shared.low[w];
            const tt_word coboundary = a[w] ^ b[shared.skipped + w] ^ value;
            for (tt_word odd = lune & coboundary; odd; odd &= odd - 1) {
                const uint32_t apex = tt_lowest_bit(shared.first + w, odd);
                const uint64_t order = tt_triangle_order(sweep->filtration, rank, apex);
                if (first.apex == TT_NONE || order < first.order)
                    first = (conflict){cocycle, order, rank, apex};
            }
        }
    }
    return first;
}

static void list_conflicts(sweep_state *sweep) {
    for (uint32_t rank = sweep->first; rank < sweep->end; rank++) {
        const tt_edge edge = sweep->filtration->edges[rank];
        for (size_t i = 0; i < classes_near(sweep, edge); i++) {
            tt_cocycle *cocycle = class_near(sweep, edge, i);
            if (cocycle->checked == sweep->end)
                continue;
            cocycle->checked = sweep->end;
            const conflict found = first_conflict(sweep, cocycle);
            if (found.apex == TT_NONE)
                continue;
            conflict *entry = TT_APPEND(&sweep->conflicts, conflict);
            if (entry)
                *entry = found;
            else
                sweep->failed = true;
        }
    }
}

/* Removes and returns the youngest class in conflict with the earliest triangle. */
static conflict take_dying_class(tt_list *list) {
    conflict *conflicts = list->items, *chosen = conflicts;
    for (conflict *c = conflicts + 1; c < conflicts + list->count; c++)
        if (c->order < chosen->order ||
            (c->order == chosen->order && c->cocycle->birth > chosen->cocycle->birth))
            chosen = c;
    const conflict dying = *chosen;
    list->count--;
    *chosen = conflicts[list->count];
    return dying;
}

static void end_class(sweep_state *sweep, tt_cocycle *cocycle, tt_simplex death) {
    tt_pair *pair = TT_APPEND(sweep->pairs, tt_pair);
    if (pair)
        *pair = (tt_pair){tt_edge_simplex(sweep->filtration, cocycle->birth), death};
    else
        sweep->failed = true;
    tt_cocycle_destroy(&sweep->living, cocycle);
}

static void kill_one_class(sweep_state *sweep) {
    const conflict dying = take_dying_class(&sweep->conflicts);
    conflict *conflicts = sweep->conflicts.items;
    for (size_t i = sweep->conflicts.count; i-- > 0;) {
        if (conflicts[i].order != dying.order)
            continue;
        if (!tt_cocycle_add(&sweep->living, conflicts[i].cocycle, dying.cocycle))
            sweep->failed = true;
        conflicts[i] = first_conflict(sweep, conflicts[i].cocycle);
        if (conflicts[i].apex == TT_NONE) {
            sweep->conflicts.count--;
            conflicts[i] = conflicts[sweep->conflicts.count];
        }
    }
    end_class(
        sweep, dying.cocycle,
        tt_cone(sweep->filtration, tt_edge_simplex(sweep->filtration, dying.edge), dying.apex));
}

static void join(const tt_cocycles *all, tt_edge edge) {
    tt_set_bit(all->at[edge.high].neighbours, tt_place_in(all, edge.high, edge.low));
    tt_set_bit(all->at[edge.low].neighbours, tt_place_in(all, edge.low, edge.high));
}

static void enter_batch(sweep_state *sweep) {
    const tt_edge *edges = sweep->filtration->edges;
    const bool agreed =
        sweep->end == sweep->first + 1 && try_fast_extension(sweep, edges[sweep->first]);
    for (uint32_t rank = sweep->first; rank < sweep->end; rank++)
        join(&sweep->living, edges[rank]);
    if (agreed)
        return;
    for (uint32_t rank = sweep->first; rank < sweep->end; rank++) {
        add_edge(sweep, rank);
        if (is_crowded(sweep))
            return;
    }
    list_conflicts(sweep);
    while (sweep->conflicts.count > 0 && !sweep->failed && !is_crowded(sweep))
        kill_one_class(sweep);
}

static bool is_finished(const sweep_state *sweep, double length) {
    return sweep->living.count == 0 && length > sweep->filtration->skeleton.last_birth;
}

/* Enters the edges that the filtration has so far. */
static topotip_status sweep_new_edges(sweep_state *sweep) {
    const tt_filtration *filtration = sweep->filtration;
    if (sweep->first >= filtration->edge_count)
        return TOPOTIP_OK;
    for (size_t vertex = 0; vertex < filtration->vertex_count; vertex++) {
        const tt_span reach = filtration->ranks
                                  ? (tt_span){0, filtration->vertex_count}
                                  : tt_slab_around(filtration, vertex, filtration->radius);
        if (!tt_widen_window(&sweep->living, vertex, reach))
            return TOPOTIP_NO_MEMORY;
        if (is_crowded(sweep))
            return TOPOTIP_TOO_LARGE;
    }
    for (; sweep->first < filtration->edge_count &&
           !is_finished(sweep, filtration->edges[sweep->first].length);
         sweep->first = sweep->end) {
        sweep->end = filtration->ties == TOPOTIP_TIES_INDEX ? tt_batch_end(filtration, sweep->first)
                                                            : sweep->first + 1;
        enter_batch(sweep);
        if (sweep->failed)
            return TOPOTIP_NO_MEMORY;
        if (is_crowded(sweep))
            return TOPOTIP_TOO_LARGE;
        TT_TRY(tt_check_cancel(filtration->settings->cancel));
    }
    return TOPOTIP_OK;
}

static topotip_status run_sweep(sweep_state *sweep, tt_arena *arena) {
    tt_filtration *filtration = sweep->filtration;
    sweep->parents = TT_NEW(arena, uint32_t, filtration->vertex_count);
    if (!tt_cocycles_init(&sweep->living, filtration->vertex_count, arena))
        return TOPOTIP_NO_MEMORY;
    for (uint32_t vertex = 0; vertex < filtration->vertex_count; vertex++)
        sweep->parents[vertex] = vertex;
    TT_TRY(sweep_new_edges(sweep));
    while (!filtration->complete && !is_finished(sweep, filtration->radius)) {
        TT_TRY(tt_grow_filtration(filtration));
        TT_TRY(sweep_new_edges(sweep));
    }
    for (const tt_vertex_rows *v = sweep->living.at;
         v < sweep->living.at + filtration->vertex_count; v++)
        while (v->touching.count > 0)
            end_class(sweep, *(tt_cocycle **)v->touching.items, (tt_simplex){0});
    return sweep->failed ? TOPOTIP_NO_MEMORY : TOPOTIP_OK;
}

topotip_status tt_sweep_h1(tt_filtration *filtration, tt_list *pairs) {
    tt_arena arena = {0};
    sweep_state sweep = {.filtration = filtration, .pairs = pairs};
    const topotip_status status = run_sweep(&sweep, &arena);
    tt_cocycles_clear(&sweep.living);
    filtration->class_bytes = 0;
    free(sweep.conflicts.items);
    tt_release(arena);
    return status;
}
