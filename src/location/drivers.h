/* Each coordinate's share of a change. */
#ifndef TT_DRIVERS_H
#define TT_DRIVERS_H

#include "location/pool.h"

/* Writes a share per coordinate of a pool that has been overlaid. They have a sum of 1, and are
 * equal where no coordinate changed beyond noise. */
topotip_status tt_find_drivers(const tt_pool *pool, bool fixed_axes, double *shares);

#endif
