/* The skeleton of distinct points with few coordinates, by a k-d tree. */
#ifndef TT_BIRTHS_H
#define TT_BIRTHS_H

#include "homology/skeleton.h"

topotip_status tt_skeleton_by_tree(tt_matrix points, const volatile int *cancel, tt_arena *arena,
                                   tt_skeleton *skeleton);

#endif
