#include "homology/paths.h"

#include <math.h>

#include "base/error.h"
#include "base/work.h"

typedef struct path_node {
    double distance;
    uint32_t from;
    bool settled;
} path_node;

/* Dijkstra's search, from the edge's high end until it settles the low one. */
static topotip_status shortest_path(const tt_filtration *filtration, uint32_t rank,
                                    path_node *nodes) {
    const tt_edge edge = filtration->edges[rank];
    for (size_t v = 0; v < filtration->vertex_count; v++)
        nodes[v].distance = v == edge.high ? 0 : INFINITY;
    uint32_t here = edge.high;
    while (here != edge.low) {
        TT_TRY(tt_check_cancel(filtration->settings->cancel));
        uint32_t nearest = edge.low;
        nodes[here].settled = true;
        for (uint32_t v = 0; v < filtration->vertex_count; v++) {
            if (nodes[v].settled)
                continue;
            const uint32_t step = tt_rank(filtration, here, v);
            const double distance =
                step < rank ? nodes[here].distance + filtration->edges[step].length : INFINITY;
            if (distance < nodes[v].distance * (1 - TT_TIE_TOLERANCE))
                nodes[v] = (path_node){distance, here, false};
            if (nodes[v].distance < nodes[nearest].distance * (1 - TT_TIE_TOLERANCE))
                nearest = v;
        }
        here = nearest;
    }
    return TOPOTIP_OK;
}

topotip_status tt_close_edge(const tt_filtration *filtration, uint32_t rank, tt_arena *arena,
                             tt_list *terms) {
    path_node *nodes = TT_NEW(arena, path_node, filtration->vertex_count);
    tt_term *path = TT_NEW(arena, tt_term, filtration->vertex_count);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    TT_TRY(shortest_path(filtration, rank, nodes));
    const tt_edge edge = filtration->edges[rank];
    *terms = (tt_list){.items = path};
    path[terms->count++] = (tt_term){tt_edge_simplex(filtration, rank), 1};
    for (uint32_t to = edge.low; to != edge.high; to = nodes[to].from)
        path[terms->count++] =
            (tt_term){tt_edge_simplex(filtration, tt_rank(filtration, nodes[to].from, to)),
                      nodes[to].from < to ? 1 : -1};
    return TOPOTIP_OK;
}
