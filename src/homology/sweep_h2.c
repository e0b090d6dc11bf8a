/* The triangles on a new edge are the vertices of its lune, and the tetrahedra on it are the edges
 * within that lune. Nearly always the lune is connected and every living cocycle extends over it,
 * so that nothing lasting is born and nothing dies. Only the other edges need their simplices put
 * in order, and are then worked as in the sweep for H1. */
#include "homology/sweep_h2.h"

#include <stdlib.h>
#include <string.h>

#include "base/simd.h"
#include "base/work.h"
#include "homology/cocycles_h2.h"

typedef struct sweep_state {
    const tt_filtration *filtration;
    uint32_t first, end; /* the batch */
    tt_graph graph;
    const tt_pair *next_loop, *last_loop; /* the pairs of H1 that are yet to die */
    tt_list cocycles, triangles, *pairs;
    /* A spanning tree of the lune. Most of its vertices are the root's neighbours. The far ones are
     * listed with parents first, and have their parents by vertex. */
    uint32_t root, *far, *parents;
    size_t far_count;
    tt_word *reached, *values, *empty_row;
    size_t class_bytes;
    bool failed;
} sweep_state;

/* Whether the living classes and the batch's triangles have outgrown the memory. */
static bool is_crowded(const sweep_state *sweep) {
    const size_t lists = sweep->triangles.capacity * 2 * sizeof(tt_simplex) +
                         sweep->cocycles.capacity * sizeof(tt_cocycle_h2);
    return !tt_has_room(sweep->filtration, (double)(sweep->class_bytes + lists));
}

static bool must_stop(const sweep_state *sweep) {
    return sweep->failed || is_crowded(sweep) || tt_is_cancelled(sweep->filtration->settings);
}

static tt_cocycle_h2 *cocycle_at(const sweep_state *sweep, size_t number) {
    return (tt_cocycle_h2 *)sweep->cocycles.items + number;
}

/* Joins the vertex to the tree if it has a neighbour there. */
static bool try_to_reach(sweep_state *sweep, uint32_t vertex) {
    const tt_word *near = tt_neighbours(&sweep->graph, vertex);
    for (size_t w = 0; w < sweep->graph.words; w++)
        if (near[w] & sweep->reached[w]) {
            sweep->parents[vertex] = tt_lowest_bit(w, near[w] & sweep->reached[w]);
            sweep->far[sweep->far_count++] = vertex;
            tt_set_bit(sweep->reached, vertex);
            return true;
        }
    return false;
}

/* Builds the lune's spanning tree from its middle. Returns whether the lune is connected. */
static bool span_lune(sweep_state *sweep, uint32_t rank) {
    const tt_word *lune = sweep->graph.lune;
    sweep->root = tt_apparent_apex(sweep->filtration, rank);
    const tt_word *near = tt_neighbours(&sweep->graph, sweep->root);
    for (size_t w = 0; w < sweep->graph.words; w++)
        sweep->reached[w] = lune[w] & near[w];
    tt_set_bit(sweep->reached, sweep->root);
    sweep->far_count = 0;
    while (true) {
        const size_t before = sweep->far_count;
        bool is_whole = true;
        for (size_t w = 0; w < sweep->graph.words; w++)
            for (tt_word left = lune[w] & ~sweep->reached[w]; left; left &= left - 1)
                if (!try_to_reach(sweep, tt_lowest_bit(w, left)))
                    is_whole = false;
        if (is_whole || sweep->far_count == before)
            return is_whole;
    }
}

/* The coboundary of a cocycle on the tetrahedra (high, low, apex, x), with a bit per vertex x. It
 * is the sum over the four faces: `high` and `low` are the rows for (high, apex, x) and (low, apex,
 * x), `values` that for (high, low, x), and `own` repeats the value on (high, low, apex). A
 * tetrahedron exists where x is both `near` the apex and in the `lune`. */
typedef struct coboundary_rows {
    const tt_word *high, *low, *values, *near, *lune;
    tt_word own;
} coboundary_rows;

static coboundary_rows coboundary_at(const sweep_state *sweep, const tt_cocycle_h2 *cocycle,
                                     tt_edge edge, uint32_t apex, const tt_word *values) {
    return (coboundary_rows){.high = tt_h2_row(cocycle, edge.high, apex),
                             .low = tt_h2_row(cocycle, edge.low, apex),
                             .values = values,
                             .near = tt_neighbours(&sweep->graph, apex),
                             .lune = sweep->graph.lune,
                             .own = tt_bit(values, apex) ? ~(tt_word)0 : 0};
}

static tt_word odd_tetrahedra(const coboundary_rows *f, size_t w) {
    return (f->high[w] ^ f->low[w] ^ f->values[w] ^ f->own) & f->near[w] & f->lune[w];
}

/* The values on the edge's triangles that make the coboundary vanish along the lune's tree. */
static void follow_tree(const sweep_state *sweep, const tt_cocycle_h2 *cocycle, tt_edge edge) {
    const tt_word *high = tt_h2_row(cocycle, edge.high, sweep->root),
                  *low = tt_h2_row(cocycle, edge.low, sweep->root),
                  *near = tt_neighbours(&sweep->graph, sweep->root);
    for (size_t w = 0; w < sweep->graph.words; w++)
        sweep->values[w] = (high[w] ^ low[w]) & near[w] & sweep->graph.lune[w];
    for (size_t i = 0; i < sweep->far_count; i++) {
        const uint32_t apex = sweep->far[i], parent = sweep->parents[apex];
        if (tt_bit(sweep->values, parent) ^ tt_bit(tt_h2_row(cocycle, edge.high, apex), parent) ^
            tt_bit(tt_h2_row(cocycle, edge.low, apex), parent))
            tt_set_bit(sweep->values, apex);
    }
}

/* Extends the cocycle to the edge's triangles. Returns false, and leaves it unchanged, unless its
 * coboundary then vanishes on every tetrahedron. That on two of the root's neighbours is the sum of
 * four that are known to vanish, so only the far vertices are checked. */
TT_CLONED static bool extend(sweep_state *sweep, tt_cocycle_h2 *cocycle, tt_edge edge) {
    follow_tree(sweep, cocycle, edge);
    tt_word odd = 0;
    for (size_t i = 0; i < sweep->far_count; i++) {
        const coboundary_rows f = coboundary_at(sweep, cocycle, edge, sweep->far[i], sweep->values);
        for (size_t w = 0; w < sweep->graph.words; w++)
            odd |= odd_tetrahedra(&f, w);
    }
    if (odd)
        return false;
    for (size_t w = 0; w < sweep->graph.words; w++)
        for (tt_word ones = sweep->values[w]; ones; ones &= ones - 1)
            tt_h2_set(cocycle, edge.high, edge.low, tt_lowest_bit(w, ones));
    if (cocycle->arena.failed)
        sweep->failed = true;
    return true;
}

/* Returns whether every class extends over the edge, so that its simplices need no ordering. */
static bool try_fast_extension(sweep_state *sweep, uint32_t rank) {
    const tt_edge edge = sweep->filtration->edges[rank];
    if (!tt_find_lune(&sweep->graph, edge))
        return true;
    if (!span_lune(sweep, rank))
        return false;
    bool agreed = true;
    for (size_t i = 0; i < sweep->cocycles.count; i++) {
        tt_cocycle_h2 *cocycle = cocycle_at(sweep, i);
        if (!tt_h2_touches(cocycle, edge.high, edge.low) || extend(sweep, cocycle, edge))
            cocycle->checked = sweep->end;
        else
            agreed = false;
    }
    return agreed;
}

/* Lists the batch's triangles in order, except those in apparent pairs with their edges. */
static void list_triangles(sweep_state *sweep) {
    sweep->triangles.count = 0;
    for (uint32_t rank = sweep->first; rank < sweep->end && !must_stop(sweep); rank++) {
        const tt_simplex edge = tt_edge_simplex(sweep->filtration, rank);
        const uint32_t taken = tt_apparent_apex(sweep->filtration, rank);
        tt_find_lune(&sweep->graph, sweep->filtration->edges[rank]);
        for (uint32_t apex = tt_next_in_lune(&sweep->graph, 0); apex != TT_NONE;
             apex = tt_next_in_lune(&sweep->graph, apex + 1)) {
            const tt_simplex triangle = tt_cone(sweep->filtration, edge, apex);
            if (triangle.edge != rank || apex == taken)
                continue;
            tt_simplex *entry = TT_APPEND(&sweep->triangles, tt_simplex);
            if (entry)
                *entry = triangle;
            else
                sweep->failed = true;
        }
    }
    if (sweep->triangles.count > 1)
        qsort(sweep->triangles.items, sweep->triangles.count, sizeof(tt_simplex), tt_oldest_first);
}

static bool is_odd_on(const tt_cocycle_h2 *cocycle, const uint32_t *v) {
    const tt_word *first = tt_h2_row(cocycle, v[0], v[1]), *last = tt_h2_row(cocycle, v[2], v[3]);
    return tt_bit(first, v[2]) ^ tt_bit(first, v[3]) ^ tt_bit(last, v[0]) ^ tt_bit(last, v[1]);
}

/* The triangle kills a loop, creates a class, or takes its values from its first tetrahedron. */
static void add_triangle(sweep_state *sweep, tt_simplex triangle) {
    if (sweep->next_loop < sweep->last_loop && sweep->next_loop->death.size > 0 &&
        tt_is_same(sweep->next_loop->death, triangle)) {
        sweep->next_loop++;
        return;
    }
    const tt_simplex cofacet = tt_apparent_cofacet(sweep->filtration, triangle);
    for (size_t i = 0; i < sweep->cocycles.count && cofacet.size > 0; i++) {
        tt_cocycle_h2 *cocycle = cocycle_at(sweep, i);
        if (cocycle->checked != sweep->end && is_odd_on(cocycle, cofacet.vertices))
            tt_h2_set(cocycle, triangle.vertices[0], triangle.vertices[1], triangle.vertices[2]);
        if (cocycle->arena.failed)
            sweep->failed = true;
    }
    if (cofacet.size > 0)
        return;
    tt_cocycle_h2 *cocycle = TT_APPEND(&sweep->cocycles, tt_cocycle_h2);
    if (cocycle)
        *cocycle = tt_h2_create(triangle, sweep->filtration->vertex_count, sweep->empty_row,
                                &sweep->class_bytes);
    if (!cocycle || cocycle->arena.failed)
        sweep->failed = true;
}

/* The batch's first tetrahedron on which the cocycle's coboundary does not vanish, or
 * no simplex. */
static tt_simplex first_conflict(const sweep_state *sweep, const tt_cocycle_h2 *cocycle) {
    const tt_filtration *filtration = sweep->filtration;
    tt_simplex first = {0};
    for (uint32_t rank = sweep->first; rank < sweep->end && cocycle->checked != sweep->end;
         rank++) {
        const tt_edge edge = filtration->edges[rank];
        if (!tt_h2_touches(cocycle, edge.high, edge.low) || !tt_find_lune(&sweep->graph, edge))
            continue;
        const tt_simplex base = tt_edge_simplex(filtration, rank);
        for (uint32_t apex = tt_next_in_lune(&sweep->graph, 0); apex != TT_NONE;
             apex = tt_next_in_lune(&sweep->graph, apex + 1)) {
            const coboundary_rows f =
                coboundary_at(sweep, cocycle, edge, apex, tt_h2_row(cocycle, edge.high, edge.low));
            for (size_t w = 0; w <= apex / TT_WORD_BITS; w++) /* each comes from two apexes */
                for (tt_word odd = odd_tetrahedra(&f, w); odd; odd &= odd - 1) {
                    const tt_simplex found =
                        tt_cone(filtration, tt_cone(filtration, base, apex), tt_lowest_bit(w, odd));
                    if (first.size == 0 || tt_is_older(found, first))
                        first = found;
                }
        }
    }
    return first;
}

static void end_class(sweep_state *sweep, tt_cocycle_h2 *cocycle) {
    tt_pair *pair = TT_APPEND(sweep->pairs, tt_pair);
    if (pair)
        *pair = (tt_pair){cocycle->birth, cocycle->conflict};
    else
        sweep->failed = true;
    tt_h2_destroy(cocycle);
    sweep->cocycles.count--;
    *cocycle = *cocycle_at(sweep, sweep->cocycles.count);
}

/* The elder rule: of the classes in conflict with one tetrahedron, the youngest dies. */
static bool dies_before(const tt_cocycle_h2 *a, const tt_cocycle_h2 *b) {
    if (tt_is_same(a->conflict, b->conflict))
        return tt_is_older(b->birth, a->birth);
    return tt_is_older(a->conflict, b->conflict);
}

/* The youngest class in conflict with the earliest tetrahedron, or NULL. */
static tt_cocycle_h2 *find_dying_class(const sweep_state *sweep) {
    tt_cocycle_h2 *dying = NULL;
    for (size_t i = 0; i < sweep->cocycles.count; i++) {
        tt_cocycle_h2 *cocycle = cocycle_at(sweep, i);
        if (cocycle->conflict.size > 0 && (!dying || dies_before(cocycle, dying)))
            dying = cocycle;
    }
    return dying;
}

static void resolve_conflicts(sweep_state *sweep) {
    for (size_t i = 0; i < sweep->cocycles.count && !must_stop(sweep); i++)
        cocycle_at(sweep, i)->conflict = first_conflict(sweep, cocycle_at(sweep, i));
    while (!must_stop(sweep)) {
        tt_cocycle_h2 *dying = find_dying_class(sweep);
        if (!dying)
            return;
        for (size_t i = 0; i < sweep->cocycles.count; i++) {
            tt_cocycle_h2 *cocycle = cocycle_at(sweep, i);
            if (cocycle == dying || cocycle->conflict.size == 0 ||
                !tt_is_same(cocycle->conflict, dying->conflict))
                continue;
            tt_h2_add(cocycle, dying);
            if (cocycle->arena.failed)
                sweep->failed = true;
            cocycle->conflict = first_conflict(sweep, cocycle);
        }
        end_class(sweep, dying);
    }
}

static void enter_batch(sweep_state *sweep) {
    for (uint32_t rank = sweep->first; rank < sweep->end; rank++)
        tt_add_edge(&sweep->graph, sweep->filtration->edges[rank]);
    if (sweep->end == sweep->first + 1 && try_fast_extension(sweep, sweep->first))
        return;
    list_triangles(sweep);
    for (size_t i = 0; i < sweep->triangles.count && !must_stop(sweep); i++)
        add_triangle(sweep, ((const tt_simplex *)sweep->triangles.items)[i]);
    resolve_conflicts(sweep);
}

topotip_status tt_sweep_h2(const tt_filtration *filtration, const tt_list *loops, tt_list *pairs) {
    const size_t n = filtration->vertex_count;
    tt_arena arena = {0};
    sweep_state sweep = {.filtration = filtration, .next_loop = loops->items, .pairs = pairs};
    sweep.last_loop = loops->count > 0 ? sweep.next_loop + loops->count : sweep.next_loop;
    sweep.graph = tt_new_graph(n, &arena);
    sweep.far = TT_NEW(&arena, uint32_t, n);
    sweep.parents = TT_NEW(&arena, uint32_t, n);
    sweep.reached = TT_NEW(&arena, tt_word, sweep.graph.words);
    sweep.values = TT_NEW(&arena, tt_word, sweep.graph.words);
    sweep.empty_row = TT_NEW(&arena, tt_word, sweep.graph.words);
    sweep.failed = arena.failed;
    while (sweep.first < filtration->edge_count && !must_stop(&sweep)) {
        sweep.end = tt_batch_end(filtration, sweep.first);
        enter_batch(&sweep);
        sweep.first = sweep.end;
    }
    const bool crowded = is_crowded(&sweep);
    while (sweep.cocycles.count > 0)
        end_class(&sweep, cocycle_at(&sweep, 0));
    free(sweep.cocycles.items);
    free(sweep.triangles.items);
    tt_release(arena);
    if (sweep.failed)
        return TOPOTIP_NO_MEMORY;
    return crowded ? TOPOTIP_TOO_LARGE : tt_check_cancel(filtration->settings->cancel);
}

/* Within the lune of an edge that is a batch by itself, triangles are vertices and tetrahedra are
 * edges, so the pairs are those of H0. The triangle dies with the youngest link on the minimax path
 * to an older triangle, which Prim's algorithm finds. */
topotip_status tt_find_unlisted_death(const tt_filtration *filtration, tt_simplex triangle,
                                      tt_simplex *death) {
    const size_t n = filtration->vertex_count;
    const tt_edge edge = filtration->edges[triangle.edge];
    const tt_simplex base = tt_edge_simplex(filtration, triangle.edge);
    tt_arena arena = {0};
    tt_simplex *links = TT_NEW(&arena, tt_simplex, n);
    bool *reached = TT_NEW(&arena, bool, n);
    const uint32_t *v = triangle.vertices;
    uint32_t newest =
        v[0] + v[1] + v[2] - edge.high - edge.low; /* the vertex that is off the edge */
    *death = (tt_simplex){0};
    tt_simplex face = triangle;
    while (!arena.failed && !tt_is_older(face, triangle)) {
        uint32_t next = TT_NONE;
        reached[newest] = true;
        for (uint32_t apex = 0; apex < n; apex++) {
            if (reached[apex] || tt_rank(filtration, edge.high, apex) > triangle.edge ||
                tt_rank(filtration, edge.low, apex) > triangle.edge)
                continue;
            if (tt_rank(filtration, newest, apex) < triangle.edge) {
                const tt_simplex link = tt_cone(filtration, face, apex);
                if (links[apex].size == 0 || tt_is_older(link, links[apex]))
                    links[apex] = link;
            }
            if (links[apex].size > 0 && (next == TT_NONE || tt_is_older(links[apex], links[next])))
                next = apex;
        }
        if (death->size == 0 || tt_is_older(*death, links[next]))
            *death = links[next];
        newest = next;
        face = tt_cone(filtration, base, next);
    }
    tt_release(arena);
    return arena.failed ? TOPOTIP_NO_MEMORY : TOPOTIP_OK;
}
