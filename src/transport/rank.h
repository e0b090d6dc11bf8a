/* A forecast of a Gaussian kernel's rank, on which transport's memory depends. It is about a
 * hundred in the plane, and passes tt_rank_bound in many dimensions or far above the scale. */
#ifndef TT_RANK_H
#define TT_RANK_H

#include "base/footprint.h"

/* Of coordinates in open space. It errs on the high side. */
topotip_status tt_forecast_rank(topotip_cloud cloud, double scale, const volatile int *cancel,
                                size_t *rank);

#endif
