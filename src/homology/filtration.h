/* The Vietoris-Rips filtration, held as its edges alone: triangles are never stored. */
#ifndef TT_FILTRATION_H
#define TT_FILTRATION_H

#include "homology/edges.h"
#include "topotip/settings.h"

/* No vertex, or the rank of an edge that never enters. */
#define TT_NONE UINT32_MAX

typedef struct tt_filtration {
    size_t vertex_count, edge_count;
    topotip_ties ties;
    const topotip_settings *settings;
    tt_edge *edges;        /* in the order of entry; an edge's place here is its rank */
    bool complete;         /* whether no more can be added */
    const uint32_t *ranks; /* vertex_count x vertex_count; NULL if it is incremental */
    double room;           /* the bytes of memory for the edges, their ranks and the classes */
    double edge_bytes, class_bytes; /* of those, what is taken */

    /* The rest is for an incremental filtration (incremental.h). */
    tt_space vertices;
    double radius, threshold; /* it has the edges up to the first, and may reach the second */
    double last_birth;        /* no longer edge joins two components or creates a class */
    tt_matrix workspace;      /* two values per vertex */
} tt_filtration;

/* All at once. `vertices` are distinct. Edges past `threshold` are left out, as are those past the
 * enclosing radius: from there on the complex is a cone, and has no homology. Free `edges`, on
 * failure too. */
topotip_status tt_build_filtration(const tt_space *vertices, double threshold,
                                   const topotip_settings *settings, tt_arena *arena,
                                   tt_filtration *filtration);

/* Whether so many more bytes fit beside the edges and the living classes. */
static inline bool tt_has_room(const tt_filtration *filtration, double bytes) {
    return filtration->edge_bytes + filtration->class_bytes + bytes <= filtration->room;
}

typedef struct tt_span {
    size_t first, end;
} tt_span;

/* In an incremental filtration: the vertices whose first coordinate is within `length` of this
 * one's. */
tt_span tt_slab_around(const tt_filtration *filtration, size_t vertex, double length);

/* The rank of an edge in an incremental filtration, by binary search; or TT_NONE. */
uint32_t tt_search_rank(const tt_filtration *filtration, uint32_t a, uint32_t b);

static inline uint32_t tt_rank(const tt_filtration *filtration, uint32_t a, uint32_t b) {
    return filtration->ranks ? filtration->ranks[a * filtration->vertex_count + b]
                             : tt_search_rank(filtration, a, b);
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
