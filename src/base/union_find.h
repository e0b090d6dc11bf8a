/* Disjoint sets, as a forest in which a root is its own parent. */
#ifndef TT_UNION_FIND_H
#define TT_UNION_FIND_H

#include <stdint.h>

/* Halves the path on the way, so that later searches are shorter. */
static inline uint32_t tt_find_root(uint32_t *parents, uint32_t item) {
    while (parents[item] != item) {
        parents[item] = parents[parents[item]];
        item = parents[item];
    }
    return item;
}

#endif
