/* Where a cloud in open space lies and how it is turned, which its profile leaves out. */
#ifndef TT_POSE_H
#define TT_POSE_H

#include "network/network.h"
#include "topotip/indicators.h"

typedef struct tt_pose {
    const double *masses; /* per sorted point, without the strays */
    double points;        /* how many independent ones they are worth */
    double *centre;
    double unit;       /* of the rest */
    tt_matrix centred; /* the sorted points, less the centre */
    double radius;     /* their root mean square */
    /* Divided by its trace, and its ascending eigenvalues. No values in many dimensions. */
    tt_matrix covariance;
    double *eigenvalues;
} tt_pose;

/* Of the first `dimension` coordinates. */
topotip_status tt_find_pose(const topotip_network *network, const topotip_profile *profile,
                            size_t dimension, const volatile int *cancel, tt_arena *arena,
                            tt_pose *pose);

/* The distance between the centres, in the clouds' mean radius. */
double tt_shift_between(const tt_pose *a, const tt_pose *b);

/* The part of the difference between the covariances that their eigenvalues do not explain. It is 0
 * for clouds that lie alike, and up to sqrt(2) for two lines at right angles. */
double tt_turn_between(const tt_pose *a, const tt_pose *b);

#endif
