/* Laying a fuzzy graph out in the plane. */
#ifndef TT_UMAP_LAYOUT_H
#define TT_UMAP_LAYOUT_H

#include "umap/graph.h"

/* `places` (points x 2) holds any rough layout, and is replaced. */
topotip_status tt_optimise_layout(const tt_fuzzy_graph *graph, const topotip_settings *settings,
                                  tt_arena *arena, tt_matrix places);

#endif
