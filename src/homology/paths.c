#include "homology/paths.h"

#include <math.h>

typedef struct stop {
    double distance;
    uint32_t from;
    bool settled;
} stop;

/* Dijkstra's search, from the edge's high end until it settles the low one. */
static void search(const tt_filtration *filtration, uint32_t rank, stop *stops) {
    const tt_edge edge = filtration->edges[rank];
    for (size_t v = 0; v < filtration->vertex_count; v++)
        stops[v].distance = v == edge.high ? 0 : INFINITY;
    for (uint32_t here = edge.high; here != edge.low;) {
        uint32_t nearest = edge.low;
        stops[here].settled = true;
        for (uint32_t v = 0; v < filtration->vertex_count; v++) {
            if (stops[v].settled)
                continue;
            const uint32_t step = tt_rank(filtration, here, v);
            const double distance =
                step < rank ? stops[here].distance + filtration->edges[step].length : INFINITY;
            if (distance < stops[v].distance * (1 - TT_TIE_TOLERANCE))
                stops[v] = (stop){distance, here, false};
            if (stops[v].distance < stops[nearest].distance * (1 - TT_TIE_TOLERANCE))
                nearest = v;
        }
        here = nearest;
    }
}

topotip_status tt_close_edge(const tt_filtration *filtration, uint32_t rank, tt_arena *arena,
                             tt_list *terms) {
    stop *stops = TT_NEW(arena, stop, filtration->vertex_count);
    tt_term *path = TT_NEW(arena, tt_term, filtration->vertex_count);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    search(filtration, rank, stops);
    const tt_edge edge = filtration->edges[rank];
    *terms = (tt_list){.items = path};
    path[terms->count++] = (tt_term){tt_edge_simplex(filtration, rank), 1};
    for (uint32_t to = edge.low; to != edge.high; to = stops[to].from)
        path[terms->count++] =
            (tt_term){tt_edge_simplex(filtration, tt_rank(filtration, stops[to].from, to)),
                      stops[to].from < to ? 1 : -1};
    return TOPOTIP_OK;
}
