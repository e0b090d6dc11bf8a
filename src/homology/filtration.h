/* The Vietoris-Rips filtration, held as its edges alone: triangles are never stored. */
#ifndef TT_FILTRATION_H
#define TT_FILTRATION_H

#include "homology/skeleton.h"
#include "topotip/settings.h"

/* No vertex, or the rank of an edge that never enters. */
#define TT_NONE UINT32_MAX

typedef struct tt_filtration {
    size_t vertex_count, edge_count;
    topotip_ties ties;
    const topotip_settings *settings;
    tt_space vertices;
    tt_edge *edges;           /* in the order of entry; an edge's place here is its rank */
    double radius, threshold; /* it has the edges up to the first, and may reach the second */
    bool complete;            /* whether no more can be added */
    tt_skeleton skeleton;
    double room;                    /* the bytes of memory for the edges and the classes */
    double edge_bytes, class_bytes; /* of those, what is taken */
    tt_matrix workspace;            /* two values per vertex */

    /* Points of few coordinates have neither of these tables, and are searched by slabs. */
    uint32_t *ranks; /* vertex_count x vertex_count */
    double *squares; /* as tt_square_all_pairs writes them; NULL for a distance matrix too */
} tt_filtration;

/* Whether so many more bytes fit beside the edges and the living classes. */
static inline bool tt_has_room(const tt_filtration *filtration, double bytes) {
    return filtration->edge_bytes + filtration->class_bytes + bytes <= filtration->room;
}

typedef struct tt_span {
    size_t first, end;
} tt_span;

/* In a filtration without tables: the vertices whose first coordinate is within `length` of this
 * one's. */
tt_span tt_slab_around(const tt_filtration *filtration, size_t vertex, double length);

/* The squared lengths from the vertex lows.end to the vertices `lows`, by vertex. They last until
 * the next call. */
const double *tt_squares_below(const tt_filtration *filtration, tt_span lows);

/* The rank of an edge in a filtration without tables, by binary search; or TT_NONE. */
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
