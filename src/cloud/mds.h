/* Classical multidimensional scaling: coordinates from squared distances. */
#ifndef TT_MDS_H
#define TT_MDS_H

#include "cloud/cloud.h"

typedef struct tt_mds {
    tt_matrix axes;      /* a unit vector per row, with an entry per point */
    double *eigenvalues; /* per axis, ascending; negative where the distances are not Euclidean */
} tt_mds;

/* Overwrites `squares`, which becomes the axes. */
topotip_status tt_mds_of_squares(tt_matrix squares, tt_arena *arena, tt_mds *mds);

/* Of a cloud's distances divided by `unit`, in the caller's row order. */
topotip_status tt_mds_of_cloud(const tt_sorted_cloud *cloud, double unit, tt_arena *arena,
                               tt_mds *mds);

/* How many axes have more than a ten-thousandth of the first one's variance; at least 1. */
size_t tt_significant_axes(const tt_mds *mds);

/* Fills `places` (points x any number of axes). Each axis points towards its longer tail. */
void tt_mds_coordinates(const tt_mds *mds, tt_matrix places);

#endif
