/* What lies around each scored point, among the pooled points of both sides. */
#ifndef TT_NEIGHBOURHOODS_H
#define TT_NEIGHBOURHOODS_H

#include "location/pool.h"

/* Each has four times as many points as the one before. */
enum { TT_WIDTHS = 3 };

/* A point's nearest pooled points, but for itself. */
typedef struct tt_neighbourhood {
    double masses[TT_SIDES];
    double orders[TT_SIDES]; /* the sums of mass times local order */
    double points;           /* how many of equal mass they are worth */
    double squared_reach;    /* to the farthest of them */
    /* How much more its mass varies between a side's frames than sampling explains; at least 1. */
    double dispersion;
} tt_neighbourhood;

typedef struct tt_neighbourhoods {
    size_t count;  /* the points of the first layer before, and then of the first after */
    size_t widths; /* fewer than TT_WIDTHS in a small pool */
    tt_neighbourhood *by_width[TT_WIDTHS];
} tt_neighbourhoods;

topotip_status tt_find_neighbourhoods(const tt_pool *pool, size_t threads, tt_arena *arena,
                                      tt_neighbourhoods *found);

#endif
