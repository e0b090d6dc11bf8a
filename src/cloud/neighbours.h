/* Nearest neighbours in open space, exactly, by a k-d tree. */
#ifndef TT_NEIGHBOURS_H
#define TT_NEIGHBOURS_H

#include "base/linalg.h"

typedef struct tt_tree {
    tt_matrix points; /* a copy, in the tree's order */
    size_t *rows;     /* the original row of each */
    struct tt_split *splits;
} tt_tree;

topotip_status tt_build_tree(tt_matrix points, tt_arena *arena, tt_tree *tree);

typedef struct tt_neighbour {
    double square; /* of the distance */
    size_t row;
} tt_neighbour;

/* Writes the `count` nearest, which the tree must have: nearest first, and of equals the lower row.
 */
void tt_find_nearest(const tt_tree *tree, const double *point, size_t count, tt_neighbour *nearest);

#endif
