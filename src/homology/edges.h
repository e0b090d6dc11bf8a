/* Edges, and the order in which they enter. */
#ifndef TT_EDGES_H
#define TT_EDGES_H

#include <stdint.h>

#include "cloud/space.h"

/* Lengths that agree to this relative tolerance are equal, so a rescaled grid keeps its ties. */
#define TT_TIE_TOLERANCE 1e-12

typedef struct tt_edge {
    double length; /* the same double for all edges that tie */
    uint32_t high, low;
} tt_edge;

/* For qsort and bsearch. Equal lengths go in descending colexicographic order. */
int tt_compare_edges(const void *left, const void *right);

/* Sorts the edges, and gives those that tie the least of their lengths. */
topotip_status tt_order_edges(tt_edge *edges, size_t count, const volatile int *cancel);

#endif
