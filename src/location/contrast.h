/* How much the two sides differ around each scored point, and where that is beyond noise. */
#ifndef TT_CONTRAST_H
#define TT_CONTRAST_H

#include "location/pool.h"

/* Per scored point. */
typedef struct tt_point_scores {
    size_t count, significant_count;
    double *scores;
    bool *significant;
    bool *differs; /* by as much as a significant point must, whether or not that is noise */
    /* The mean square of the differences, in units of sampling noise. About 1 for equal sides. */
    double discrepancy;
    double *discrepancies; /* the same in each point's narrowest neighbourhood */
    double noise;          /* how much the usual point differs, in those units; at least 1 */
} tt_point_scores;

topotip_status tt_score_points(const tt_pool *pool, size_t threads, tt_arena *arena,
                               tt_point_scores *scored);

#endif
