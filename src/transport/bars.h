/* What it costs to move bars, in squared scales. */
#ifndef TT_BARS_H
#define TT_BARS_H

#include "transport/features.h"

static inline double tt_diagonal_cost(const topotip_bar *bar, double scale) {
    return tt_square(tt_in_scales(bar->death, scale) - tt_in_scales(bar->birth, scale)) / 2;
}

/* The cost of sending both bars to the diagonal, less that of moving one to the other. It is 0 for
 * bars of different dimensions. */
static inline double tt_bar_saving(const topotip_bar *a, const topotip_bar *b, double scale) {
    if (a->dimension != b->dimension)
        return 0;
    return tt_diagonal_cost(a, scale) + tt_diagonal_cost(b, scale) -
           tt_square(tt_in_scales(a->birth, scale) - tt_in_scales(b->birth, scale)) -
           tt_square(tt_in_scales(a->death, scale) - tt_in_scales(b->death, scale));
}

#endif
