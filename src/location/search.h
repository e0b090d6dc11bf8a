/* Finding the rigid motion that lays some points best over a picture of others. */
#ifndef TT_SEARCH_H
#define TT_SEARCH_H

#include "location/grid.h"

typedef struct tt_search {
    const tt_pool *pool;
    const tt_projection *projection;
    bool turns; /* whether turns and mirror images are tried, beside shifts */
    /* Whether the two differ in shape, so that their centres may lie far from each other. */
    bool centres_differ;
    /* Unless `parts` is 0, only this part of the motions is searched, so that each part may find
     * another of several that are equally good. */
    size_t part, parts;
} tt_search;

/* Moves the points of `moving` over a picture that was drawn about `centre`. */
topotip_status tt_move_onto(const tt_search *search, tt_stack moving, const double *picture,
                            const double *centre);

#endif
