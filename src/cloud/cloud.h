/* Checking clouds, and putting them in a form that their row order and units cannot affect. */
#ifndef TT_CLOUD_H
#define TT_CLOUD_H

#include "base/linalg.h"
#include "topotip/cloud.h"

topotip_status tt_check_cloud(topotip_cloud cloud, topotip_error *error);

/* A cloud sorted by coordinates. Everything downstream sums in this order, which is why shuffling
 * the rows changes no bit of any indicator. */
typedef struct tt_sorted_cloud {
    tt_matrix points; /* in multiples of `unit`, so that no square overflows or underflows */
    double unit;      /* a power of two near the cloud's extent: dividing by it is exact */
    size_t *rows;     /* the original row of each sorted point; equal points keep their order */
    double scale;     /* as topotip_cloud_scale */
} tt_sorted_cloud;

topotip_status tt_sort_cloud(topotip_cloud cloud, tt_arena *arena, tt_sorted_cloud *sorted);

#endif
