/* H0: the components, as the edges merge them. */
#ifndef TT_COMPONENTS_H
#define TT_COMPONENTS_H

#include "homology/filtration.h"

/* `size` consecutive vertices of the linked list `next`, starting at `first`. */
typedef struct tt_component {
    uint32_t first, size;
} tt_component;

typedef struct tt_merge {
    tt_component smaller, larger;
    uint32_t edge; /* its rank, or TT_NONE if a threshold keeps the two apart */
} tt_merge;

typedef struct tt_components {
    size_t merge_count;
    tt_merge *merges; /* in order; then each component left apart from the largest, largest first */
    uint32_t *next;
    /* Per vertex, the rank of the edge whose merge gave it its `next`. Those within a component are
     * its minimum spanning tree. */
    uint32_t *joints;
} tt_components;

/* Of two equal components the smaller is that with the highest of the vertices' `places`. */
topotip_status tt_find_components(const tt_filtration *filtration, const size_t *places,
                                  tt_arena *arena, tt_components *components);

/* The larger of the two sides' median edges; 0 if a side is too small to be a cluster. `workspace`
 * has a value per vertex. */
double tt_cluster_spacing(const tt_filtration *filtration, const tt_components *components,
                          const tt_merge *merge, double *workspace);

#endif
