/* UMAP's fuzzy graph: the symmetrised nearest-neighbour graph, with a membership strength
 * per link. */
#ifndef TT_UMAP_GRAPH_H
#define TT_UMAP_GRAPH_H

#include <stdint.h>

#include "base/linalg.h"
#include "topotip/settings.h"

typedef struct tt_link {
    uint32_t from, to;
    float strength; /* in (0, 1] */
} tt_link;

/* Each link stands in both directions, and they are in the order of `from`. */
typedef struct tt_fuzzy_graph {
    size_t point_count, link_count;
    tt_link *links;
} tt_fuzzy_graph;

/* There must be at least two points. */
topotip_status tt_build_fuzzy_graph(tt_matrix points, const topotip_settings *settings,
                                    tt_arena *arena, tt_fuzzy_graph *graph);

#endif
