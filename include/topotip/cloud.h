/* Point clouds. */
#ifndef TOPOTIP_CLOUD_H
#define TOPOTIP_CLOUD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "topotip/status.h"

/* The most points in one cloud: edges are numbered in 32 bits. */
#define TOPOTIP_MAX_POINTS 262144

/* That holds for up to 8 coordinates in open space, with geometric ties and binary incidence. Any
 * other cloud has every pair of its points listed, and this limit. */
#define TOPOTIP_MAX_DENSE_POINTS 65536

/* A view of `count` points. It owns nothing. The members after `dimension` may be left as zeros. */
typedef struct topotip_cloud {
    const double *coordinates; /* count x dimension, finite and at most 1e300 in magnitude */
    size_t count;              /* at least 1 */
    size_t dimension;          /* at least 1 */
    /* Per point, its mass in any unit: not negative, and not all 0. NULL for equal masses. A series
     * leaves out points of weight 0. For one cloud, topotip_prepare_frame does. */
    const double *weights;
    /* dimension x dimension, or NULL. Space repeats along each row that is not all zeros. Past
     * three dimensions the matrix must be diagonal. */
    const double *box;
    /* Whether `coordinates` is the symmetric matrix of distances, with dimension = count. */
    bool is_distances;
    /* Whether the rows are successive states of one trajectory. They then tell less than as many
     * independent points, which the search for events allows for. */
    bool is_trajectory;
} topotip_cloud;

typedef struct topotip_frame {
    double time;
    topotip_cloud cloud;
    const uint64_t *ids; /* per point, distinct, where points are tracked between frames; or NULL */
} topotip_frame;

/* The root mean squared distance over all count^2 ordered pairs, by mass; 0 if all coincide. */
TOPOTIP_API topotip_status topotip_cloud_scale(topotip_cloud cloud, double *scale,
                                               topotip_error *error);

/* Writes the places (count x axes) whose distances are most like the cloud's, by classical
 * scaling. It costs count^3. */
TOPOTIP_API topotip_status topotip_classical_scaling(topotip_cloud cloud, size_t axes,
                                                     double *places, topotip_error *error);

/* Writes, for each of `count` places (count x dimension), the row of the cloud's nearest point. The
 * cloud is coordinates in open space, of any number. */
TOPOTIP_API topotip_status topotip_nearest_rows(topotip_cloud cloud, const double *places,
                                                size_t count, size_t *rows, topotip_error *error);

/* Writes the `count` unit vectors (count x dimension) along which the cloud spreads most, each with
 * its largest entry positive. */
TOPOTIP_API topotip_status topotip_principal_axes(topotip_cloud cloud, size_t count, double *axes,
                                                  topotip_error *error);

#endif
