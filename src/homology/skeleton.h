/* The lune of an edge is the set of points that are nearer to both its ends than they are to each
 * other. Only an edge with an empty lune, which is one of the relative neighbourhood graph, can
 * join two components or create a loop. A skeleton is a few edges per point that include those. */
#ifndef TT_SKELETON_H
#define TT_SKELETON_H

#include "homology/edges.h"

typedef struct tt_skeleton {
    tt_edge *edges; /* in the order of entry; NULL if there is no skeleton */
    size_t edge_count;
    /* Just past the longest edge that can create a loop, and that with an empty lune. The edge to a
     * far outlier bounds only the second. Without a skeleton both are infinite. */
    double last_birth, last_join;
} tt_skeleton;

/* It may err only by calling a lune empty. */
typedef struct tt_lune_test {
    bool (*is_empty)(const void *context, tt_edge edge);
    const void *context;
} tt_lune_test;

/* From a list of tt_edge, which it copies to the arena. */
topotip_status tt_make_skeleton(const tt_list *edges, const tt_space *vertices, tt_lune_test test,
                                const volatile int *cancel, tt_arena *arena, tt_skeleton *skeleton);

#endif
