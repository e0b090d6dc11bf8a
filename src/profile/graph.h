/* A sparse graph on which density can be followed from peak to peak: each point's nearest
 * neighbours, and a minimum spanning tree to join what those leave apart. */
#ifndef TT_GRAPH_OF_NEIGHBOURS_H
#define TT_GRAPH_OF_NEIGHBOURS_H

#include "cloud/kd_tree.h"
#include "cloud/space.h"

typedef struct tt_neighbour_graph {
    size_t *starts;        /* per point and one more: where its links begin */
    tt_keyed_point *links; /* keyed by squared length. Each is listed from both ends */
    double shortest;       /* the least of those squared lengths */
} tt_neighbour_graph;

/* `known` has TT_NEIGHBOURS or all others per point, as in a sample; or is NULL. */
topotip_status tt_build_neighbour_graph(const tt_space *space, const tt_keyed_point *known,
                                        tt_arena *arena, tt_neighbour_graph *graph);

#endif
