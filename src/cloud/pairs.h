/* The squared distances between all pairs of points. */
#ifndef TT_PAIRS_H
#define TT_PAIRS_H

#include "cloud/space.h"

static inline size_t tt_pairs_among(size_t count) {
    return count * (count - 1) / 2;
}

/* Those from point i to the points before it begin at tt_pairs_among(i). They have the bits of
 * tt_squared_between. */
topotip_status tt_square_all_pairs(const tt_space *space, const volatile int *cancel,
                                   double *squares);

#endif
