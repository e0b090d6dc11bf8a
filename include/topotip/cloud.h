/* Point clouds. */
#ifndef TOPOTIP_CLOUD_H
#define TOPOTIP_CLOUD_H

#include <stddef.h>

#include "topotip/status.h"

/* The most points in one cloud: edges are numbered in 32 bits. */
#define TOPOTIP_MAX_POINTS 65536

/* A view of `count` points of mass 1/count each. It does not own the coordinates. */
typedef struct topotip_cloud {
    const double *coordinates; /* count x dimension, finite and at most 1e300 in magnitude */
    size_t count;              /* at least 1 */
    size_t dimension;          /* at least 1 */
} topotip_cloud;

/* The root mean squared distance over all count^2 ordered pairs; 0 if all points coincide. */
TOPOTIP_API topotip_status topotip_cloud_scale(topotip_cloud cloud, double *scale,
                                               topotip_error *error);

/* Writes the `count` unit vectors (count x dimension) along which the cloud spreads most, each with
 * its largest entry positive. */
TOPOTIP_API topotip_status topotip_principal_axes(topotip_cloud cloud, size_t count, double *axes,
                                                  topotip_error *error);

#endif
