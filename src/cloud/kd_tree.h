/* Nearest neighbours in open space, exactly, by a k-d tree. */
#ifndef TT_KD_TREE_H
#define TT_KD_TREE_H

#include "base/linalg.h"

typedef struct tt_tree {
    tt_matrix points; /* a copy, in the tree's order */
    size_t *rows;     /* the original row of each */
    size_t leaf;      /* the most points in a node that is not split */
    struct tt_split *splits;
    tt_matrix boxes; /* per node, its points' least coordinates and then their greatest */
} tt_tree;

/* `cancel` may be NULL. */
topotip_status tt_build_tree(tt_matrix points, size_t leaf, const volatile int *cancel,
                             tt_arena *arena, tt_tree *tree);

/* A range of the tree's points. A stack of TT_MAX_TREE_DEPTH serves any walk. */
typedef struct tt_node {
    size_t number, start, end;
    double square; /* a lower bound on its points' squared distances from the query */
} tt_node;
enum { TT_MAX_TREE_DEPTH = 64, TT_DEFAULT_LEAF_SIZE = 16 };

static inline tt_node tt_root_of(const tt_tree *tree) {
    return (tt_node){0, 0, tree->points.rows, 0};
}

/* Writes the half farther from `point`, and then the nearer. */
void tt_split_node(const tt_tree *tree, tt_node node, const double *point, tt_node *halves);

typedef struct tt_keyed_point {
    double key;
    size_t row;
} tt_keyed_point;

/* For qsort: the least key first, and of equals the lower row. */
int tt_by_key(const void *left, const void *right);

/* Writes the `count` nearest, which the tree must have, in order and keyed by
 * squared distance. */
void tt_find_nearest(const tt_tree *tree, const double *point, size_t count,
                     tt_keyed_point *nearest);

#endif
