/* Edges, triangles and tetrahedra, and the order in which they enter. */
#ifndef TT_SIMPLEX_H
#define TT_SIMPLEX_H

#include "homology/filtration.h"

typedef struct tt_order {
    uint64_t major, minor;
} tt_order;

typedef struct tt_simplex {
    tt_order order;       /* among the simplices of its dimension; no two share it */
    uint32_t vertices[4]; /* ascending */
    uint32_t size;        /* how many vertices; 0 for no simplex */
    uint32_t edge;        /* the rank of its youngest edge */
} tt_simplex;

/* A class: the simplex that creates it, and that which kills it, or none if it is cut off. */
typedef struct tt_pair {
    tt_simplex birth, death;
} tt_pair;

static inline int tt_compare_orders(tt_order a, tt_order b) {
    return a.major != b.major ? TT_COMPARE(a.major, b.major) : TT_COMPARE(a.minor, b.minor);
}

static inline bool tt_is_older(tt_simplex a, tt_simplex b) {
    return tt_compare_orders(a.order, b.order) < 0;
}

static inline bool tt_is_same(tt_simplex a, tt_simplex b) {
    return tt_compare_orders(a.order, b.order) == 0;
}

/* For qsort and bsearch, of anything that begins with a simplex. */
int tt_oldest_first(const void *a, const void *b);

tt_simplex tt_edge_simplex(const tt_filtration *filtration, uint32_t rank);

/* With one more vertex, or without the one at `place`. */
tt_simplex tt_cone(const tt_filtration *filtration, tt_simplex base, uint32_t apex);
tt_simplex tt_facet(const tt_filtration *filtration, tt_simplex simplex, uint32_t place);

/* The first cofacet of an edge or a triangle, if this is its youngest facet: the two cancel at once
 * (an apparent pair). Otherwise no simplex. */
tt_simplex tt_apparent_cofacet(const tt_filtration *filtration, tt_simplex simplex);

#endif
