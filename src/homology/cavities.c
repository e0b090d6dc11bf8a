/* The triangles on a new edge are the vertices of its lune, and the tetrahedra on it are the edges
 * within that lune. Nearly always the lune is connected and every living cocycle extends over it,
 * so that nothing lasting is born and nothing dies. Only the other edges need their simplices put
 * in order, and are then worked as in the sweep for H1. */
#include "homology/cavities.h"

#include <stdlib.h>
#include <string.h>

#include "base/work.h"
#include "homology/shells.h"

typedef struct sweep {
    const tt_filtration *filtration;
    uint32_t first, end; /* the batch */
    tt_graph graph;
    const tt_pair *next_loop, *last_loop; /* the pairs of H1 that are yet to die */
    tt_list shells, triangles, *pairs;
    /* A spanning tree of the lune: its vertices with parents first, and by vertex each parent. */
    uint32_t *visits, *parents;
    size_t visit_count;
    tt_word *unvisited, *values, *empty_row;
    bool failed;
} sweep;

static tt_shell *shell_at(const sweep *s, size_t number) {
    return (tt_shell *)s->shells.items + number;
}

/* Returns whether the lune is connected. */
static bool span_lune(sweep *s) {
    const size_t words = s->graph.words;
    memcpy(s->unvisited, s->graph.lune, words * sizeof(tt_word));
    const uint32_t root = s->visits[0] = tt_next_in_lune(&s->graph, 0);
    s->unvisited[root / TT_WORD_BITS] &= s->unvisited[root / TT_WORD_BITS] - 1;
    s->visit_count = 1;
    for (size_t i = 0; i < s->visit_count; i++) {
        const tt_word *near = tt_neighbours(&s->graph, s->visits[i]);
        tt_word left = 0;
        for (size_t w = 0; w < words; w++) {
            for (tt_word found = near[w] & s->unvisited[w]; found; found &= found - 1) {
                s->visits[s->visit_count++] = tt_lowest_bit(w, found);
                s->parents[tt_lowest_bit(w, found)] = s->visits[i];
            }
            left |= s->unvisited[w] &= ~near[w];
        }
        if (!left)
            return true;
    }
    return false;
}

/* The rows whose sum is the cocycle's on the tetrahedra that hold an edge and a vertex of its lune,
 * with `values` as the cocycle on the edge's own triangles. */
typedef struct fan {
    const tt_word *high, *low, *values, *near, *lune;
    tt_word own;
} fan;

static fan fan_at(const sweep *s, const tt_shell *shell, tt_edge edge, uint32_t apex,
                  const tt_word *values) {
    return (fan){tt_shell_row(shell, edge.high, apex),
                 tt_shell_row(shell, edge.low, apex),
                 values,
                 tt_neighbours(&s->graph, apex),
                 s->graph.lune,
                 tt_bit(values, apex) ? ~(tt_word)0 : 0};
}

static tt_word odd_tetrahedra(const fan *f, size_t w) {
    return (f->high[w] ^ f->low[w] ^ f->values[w] ^ f->own) & f->near[w] & f->lune[w];
}

/* Carries the cocycle along the lune's tree. Returns false, having done no harm, unless it then
 * vanishes on every tetrahedron. */
static bool extend(sweep *s, tt_shell *shell, tt_edge edge) {
    memset(s->values, 0, s->graph.words * sizeof(tt_word));
    for (size_t i = 1; i < s->visit_count; i++) {
        const uint32_t apex = s->visits[i], parent = s->parents[apex];
        if (tt_bit(s->values, parent) ^ tt_bit(tt_shell_row(shell, edge.high, parent), apex) ^
            tt_bit(tt_shell_row(shell, edge.low, parent), apex))
            tt_set_bit(s->values, apex);
    }
    tt_word odd = 0;
    for (size_t i = 0; i < s->visit_count; i++) {
        const fan f = fan_at(s, shell, edge, s->visits[i], s->values);
        for (size_t w = 0; w < s->graph.words; w++)
            odd |= odd_tetrahedra(&f, w);
    }
    for (size_t i = 0; i < s->visit_count && !odd; i++)
        if (tt_bit(s->values, s->visits[i]))
            tt_shell_set(shell, edge.high, edge.low, s->visits[i]);
    s->failed |= shell->arena.failed;
    return !odd;
}

static bool extend_by_agreement(sweep *s, tt_edge edge) {
    if (!tt_find_lune(&s->graph, edge))
        return true;
    if (!span_lune(s))
        return false;
    bool agreed = true;
    for (size_t i = 0; i < s->shells.count; i++) {
        tt_shell *shell = shell_at(s, i);
        if (!tt_shell_touches(shell, edge.high, edge.low) || extend(s, shell, edge))
            shell->checked = s->end;
        else
            agreed = false;
    }
    return agreed;
}

/* Leaves out those that form apparent pairs with their edges. */
static void list_triangles(sweep *s) {
    s->triangles.count = 0;
    for (uint32_t rank = s->first; rank < s->end; rank++) {
        const tt_simplex edge = tt_edge_simplex(s->filtration, rank);
        const uint32_t taken = tt_apparent_apex(s->filtration, rank);
        tt_find_lune(&s->graph, s->filtration->edges[rank]);
        for (uint32_t apex = 0; (apex = tt_next_in_lune(&s->graph, apex)) != TT_NONE; apex++) {
            const tt_simplex triangle = tt_cone(s->filtration, edge, apex);
            if (triangle.edge != rank || apex == taken)
                continue;
            tt_simplex *entry = TT_APPEND(&s->triangles, tt_simplex);
            s->failed |= !entry;
            if (entry)
                *entry = triangle;
        }
    }
    if (s->triangles.count > 1)
        qsort(s->triangles.items, s->triangles.count, sizeof(tt_simplex), tt_oldest_first);
}

static bool is_odd_on(const tt_shell *shell, const uint32_t *v) {
    const tt_word *first = tt_shell_row(shell, v[0], v[1]), *last = tt_shell_row(shell, v[2], v[3]);
    return tt_bit(first, v[2]) ^ tt_bit(first, v[3]) ^ tt_bit(last, v[0]) ^ tt_bit(last, v[1]);
}

/* The triangle kills a loop, bears a class, or takes its values from its first tetrahedron. */
static void admit(sweep *s, tt_simplex triangle) {
    if (s->next_loop < s->last_loop && s->next_loop->death.size > 0 &&
        tt_is_same(s->next_loop->death, triangle)) {
        s->next_loop++;
        return;
    }
    const tt_simplex cofacet = tt_apparent_cofacet(s->filtration, triangle);
    for (size_t i = 0; i < s->shells.count && cofacet.size > 0; i++) {
        tt_shell *shell = shell_at(s, i);
        if (shell->checked != s->end && is_odd_on(shell, cofacet.vertices))
            tt_shell_set(shell, triangle.vertices[0], triangle.vertices[1], triangle.vertices[2]);
        s->failed |= shell->arena.failed;
    }
    if (cofacet.size > 0)
        return;
    tt_shell *shell = TT_APPEND(&s->shells, tt_shell);
    if (shell)
        *shell = tt_new_shell(triangle, s->filtration->vertex_count, s->empty_row);
    s->failed |= !shell || shell->arena.failed;
}

static tt_simplex first_conflict(const sweep *s, const tt_shell *shell) {
    const tt_filtration *filtration = s->filtration;
    tt_simplex first = {0};
    for (uint32_t rank = s->first; rank < s->end && shell->checked != s->end; rank++) {
        const tt_edge edge = filtration->edges[rank];
        if (!tt_shell_touches(shell, edge.high, edge.low) || !tt_find_lune(&s->graph, edge))
            continue;
        const tt_simplex base = tt_edge_simplex(filtration, rank);
        for (uint32_t apex = 0; (apex = tt_next_in_lune(&s->graph, apex)) != TT_NONE; apex++) {
            const fan f = fan_at(s, shell, edge, apex, tt_shell_row(shell, edge.high, edge.low));
            for (size_t w = 0; w <= apex / TT_WORD_BITS; w++) /* each comes from two apexes */
                for (tt_word odd = odd_tetrahedra(&f, w); odd; odd &= odd - 1) {
                    const tt_simplex found =
                        tt_cone(filtration, tt_cone(filtration, base, apex), tt_lowest_bit(w, odd));
                    first = first.size == 0 || tt_is_older(found, first) ? found : first;
                }
        }
    }
    return first;
}

static void end_class(sweep *s, tt_shell *shell) {
    tt_pair *pair = TT_APPEND(s->pairs, tt_pair);
    s->failed |= !pair;
    if (pair)
        *pair = (tt_pair){shell->birth, shell->conflict};
    tt_release(shell->arena);
    *shell = *shell_at(s, --s->shells.count);
}

/* The youngest class in conflict with the earliest tetrahedron, or NULL. */
static tt_shell *find_victim(const sweep *s) {
    tt_shell *victim = NULL;
    for (size_t i = 0; i < s->shells.count; i++) {
        tt_shell *shell = shell_at(s, i);
        if (shell->conflict.size > 0 &&
            (!victim || tt_is_older(shell->conflict, victim->conflict) ||
             (tt_is_same(shell->conflict, victim->conflict) &&
              tt_is_older(victim->birth, shell->birth))))
            victim = shell;
    }
    return victim;
}

static void settle_conflicts(sweep *s) {
    for (size_t i = 0; i < s->shells.count && !s->failed; i++)
        shell_at(s, i)->conflict = first_conflict(s, shell_at(s, i));
    for (tt_shell *victim; !s->failed && (victim = find_victim(s));) {
        for (size_t i = 0; i < s->shells.count; i++) {
            tt_shell *shell = shell_at(s, i);
            if (shell == victim || shell->conflict.size == 0 ||
                !tt_is_same(shell->conflict, victim->conflict))
                continue;
            tt_shell_add(shell, victim);
            s->failed |= shell->arena.failed;
            shell->conflict = first_conflict(s, shell);
        }
        end_class(s, victim);
    }
}

static void enter_batch(sweep *s) {
    for (uint32_t rank = s->first; rank < s->end; rank++)
        tt_join(&s->graph, s->filtration->edges[rank]);
    if (s->end == s->first + 1 && extend_by_agreement(s, s->filtration->edges[s->first]))
        return;
    list_triangles(s);
    for (size_t i = 0; i < s->triangles.count && !s->failed; i++)
        admit(s, ((const tt_simplex *)s->triangles.items)[i]);
    settle_conflicts(s);
}

topotip_status tt_sweep_cavities(const tt_filtration *filtration, const tt_list *loops,
                                 tt_list *pairs) {
    const size_t n = filtration->vertex_count;
    tt_arena arena = {0};
    sweep s = {.filtration = filtration, .next_loop = loops->items, .pairs = pairs};
    s.last_loop = loops->count > 0 ? s.next_loop + loops->count : s.next_loop;
    s.graph = tt_new_graph(n, &arena);
    s.visits = TT_NEW(&arena, uint32_t, n);
    s.parents = TT_NEW(&arena, uint32_t, n);
    s.unvisited = TT_NEW(&arena, tt_word, s.graph.words);
    s.values = TT_NEW(&arena, tt_word, s.graph.words);
    s.empty_row = TT_NEW(&arena, tt_word, s.graph.words);
    s.failed = arena.failed;
    for (; s.first < filtration->edge_count && !s.failed && !tt_is_cancelled(filtration->settings);
         s.first = s.end) {
        s.end = tt_batch_end(filtration, s.first);
        enter_batch(&s);
    }
    while (s.shells.count > 0)
        end_class(&s, shell_at(&s, 0));
    free(s.shells.items);
    free(s.triangles.items);
    tt_release(arena);
    return s.failed ? TOPOTIP_NO_MEMORY : TOPOTIP_OK;
}

/* Within a lone edge's lune the pairs are those of H0: the triangle dies with the latest link on
 * the best path to an older one. Prim's search finds that link. */
topotip_status tt_unlisted_killer(const tt_filtration *filtration, tt_simplex triangle,
                                  tt_simplex *killer) {
    const size_t n = filtration->vertex_count;
    const tt_edge edge = filtration->edges[triangle.edge];
    const tt_simplex base = tt_edge_simplex(filtration, triangle.edge);
    tt_arena arena = {0};
    tt_simplex *links = TT_NEW(&arena, tt_simplex, n);
    bool *reached = TT_NEW(&arena, bool, n);
    const uint32_t *v = triangle.vertices;
    uint32_t newest = (uint32_t)(v[0] + v[1] + v[2]) - edge.high - edge.low;
    *killer = (tt_simplex){0};
    for (tt_simplex face = triangle; !arena.failed && !tt_is_older(face, triangle);) {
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
        if (killer->size == 0 || tt_is_older(*killer, links[next]))
            *killer = links[next];
        newest = next;
        face = tt_cone(filtration, base, next);
    }
    tt_release(arena);
    return arena.failed ? TOPOTIP_NO_MEMORY : TOPOTIP_OK;
}
