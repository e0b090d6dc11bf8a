/* The Vietoris-Rips filtration, held as its edges alone: triangles are never stored. */
#ifndef TT_FILTRATION_H
#define TT_FILTRATION_H

#include <stdint.h>

#include "cloud/space.h"
#include "topotip/settings.h"

/* No vertex, or the rank of an edge that never enters. */
#define TT_NONE UINT32_MAX

/* Lengths that agree to this relative tolerance are equal, so a rescaled grid keeps its ties. */
#define TT_TIE_TOLERANCE 1e-12

typedef struct tt_edge {
    double length; /* the same double for all edges that tie */
    uint32_t high, low;
} tt_edge;

typedef struct tt_filtration {
    size_t vertex_count, edge_count;
    topotip_ties ties;
    const tt_edge *edges;  /* in the order of entry; an edge's place here is its rank */
    const uint32_t *ranks; /* vertex_count x vertex_count */
} tt_filtration;

/* `vertices` are distinct. Edges past `threshold` are left out, as are those past the enclosing
 * radius: from there on the complex is a cone, and has no homology. */
topotip_status tt_build_filtration(const tt_space *vertices, double threshold, topotip_ties ties,
                                   tt_arena *arena, tt_filtration *filtration);

static inline uint32_t tt_rank(const tt_filtration *filtration, uint32_t a, uint32_t b) {
    return filtration->ranks[a * filtration->vertex_count + b];
}

/* Triangles enter after a batch of edges: one edge under geometric ties, and all that are equally
 * long under index ties. This is the rank after the batch that `rank` is in. */
uint32_t tt_batch_end(const tt_filtration *filtration, uint32_t rank);

/* Orders the triangles of one batch. The triangle is the edge `rank` with `apex`. */
uint64_t tt_triangle_order(const tt_filtration *filtration, uint32_t rank, uint32_t apex);

/* If the edge is the youngest side of the first triangle on it, the two cancel at once (an apparent
 * pair), and this is that triangle's third vertex. Otherwise TT_NONE. */
uint32_t tt_apparent_apex(const tt_filtration *filtration, uint32_t rank);

#endif
