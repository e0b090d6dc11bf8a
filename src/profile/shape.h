/* The part of a frame's profile that needs no homology. */
#ifndef TT_SHAPE_H
#define TT_SHAPE_H

#include "cloud/cloud.h"
#include "topotip/indicators.h"

/* Fills the size, compactness and clumping. Unless `local_dimension` is NULL, or the points are too
 * few to tell, writes there the dimension in which they are scattered locally. */
topotip_status tt_measure_shape(const tt_sorted_cloud *cloud, topotip_profile *profile,
                                double *local_dimension);

#endif
