/* A forecast of a Gaussian kernel's rank, on which transport's memory depends. It is about a
 * hundred in the plane, and full in many dimensions or far above the scale. */
#ifndef TT_RANK_H
#define TT_RANK_H

#include "base/footprint.h"

/* Whether the work's memory depends on that rank. */
bool tt_has_unknown_rank(const tt_workload *work);

/* Of coordinates in open space. It errs on the high side. */
topotip_status tt_forecast_rank(topotip_cloud cloud, double scale, const volatile int *cancel,
                                size_t *rank);

#endif
