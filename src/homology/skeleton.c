#include "homology/skeleton.h"

#include <string.h>

#include "base/error.h"
#include "base/union_find.h"
#include "base/work.h"

/* Takes in the edges that tie with a bound. */
static const double MARGIN = 1 + 1e-9;

/* By Kruskal's algorithm. Returns the length of the tree's longest edge. */
static double mark_spanning_tree(const tt_skeleton *skeleton, size_t vertex_count,
                                 uint32_t *parents, bool *in_tree) {
    double longest = 0;
    for (uint32_t vertex = 0; vertex < vertex_count; vertex++)
        parents[vertex] = vertex;
    for (size_t i = 0; i < skeleton->edge_count; i++) {
        const uint32_t a = tt_find_root(parents, skeleton->edges[i].high),
                       b = tt_find_root(parents, skeleton->edges[i].low);
        parents[a] = b;
        in_tree[i] = a != b;
        if (in_tree[i])
            longest = skeleton->edges[i].length;
    }
    return longest;
}

/* Whether an end's oldest edge leads to a point much nearer to the other end, which then closes a
 * triangle. The edges to a far outlier are too nearly equal for a test of their lunes to show that.
 */
static bool is_shadowed(const tt_space *vertices, const uint32_t *nearest, tt_edge edge) {
    const double bound = tt_square(edge.length) / 4;
    return tt_squared_between(vertices, nearest[edge.high], edge.low) < bound ||
           tt_squared_between(vertices, nearest[edge.low], edge.high) < bound;
}

topotip_status tt_make_skeleton(const tt_list *edges, const tt_space *vertices, tt_lune_test test,
                                const volatile int *cancel, tt_arena *arena,
                                tt_skeleton *skeleton) {
    const size_t vertex_count = vertices->points.rows;
    *skeleton =
        (tt_skeleton){.edges = TT_NEW(arena, tt_edge, edges->count), .edge_count = edges->count};
    uint32_t *parents = TT_NEW(arena, uint32_t, vertex_count),
             *nearest = TT_NEW(arena, uint32_t, vertex_count);
    bool *in_tree = TT_NEW(arena, bool, edges->count);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    if (edges->count > 0)
        memcpy(skeleton->edges, edges->items, edges->count * sizeof(tt_edge));
    TT_TRY(tt_order_edges(skeleton->edges, edges->count, cancel));
    skeleton->last_join = MARGIN * mark_spanning_tree(skeleton, vertex_count, parents, in_tree);
    for (size_t i = edges->count; i-- > 0;) {
        nearest[skeleton->edges[i].high] = skeleton->edges[i].low;
        nearest[skeleton->edges[i].low] = skeleton->edges[i].high;
    }
    for (size_t i = edges->count; i-- > 0 && skeleton->last_birth == 0;) {
        TT_TRY(tt_check_cancel(cancel));
        if (!in_tree[i] && !is_shadowed(vertices, nearest, skeleton->edges[i]) &&
            test.is_empty(test.context, skeleton->edges[i]))
            skeleton->last_birth = MARGIN * skeleton->edges[i].length;
    }
    if (skeleton->last_birth > skeleton->last_join)
        skeleton->last_join = skeleton->last_birth;
    return TOPOTIP_OK;
}
