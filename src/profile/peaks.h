/* Clusters as peaks of density, at each of several bandwidths. */
#ifndef TT_PEAKS_H
#define TT_PEAKS_H

#include "profile/sample.h"
#include "profile/scores.h"

enum { TT_SCALES = 8 };

/* The least rise of a cluster, even in empty space. It is about that of four points on
 * their own. */
#define TT_SMALLEST_CLUSTER 0.9

/* A peak other than the highest. */
typedef struct tt_peak {
    size_t scale;
    tt_candidate candidate;
} tt_peak;

typedef struct tt_peak_search {
    tt_matrix plane;   /* if it has values, these places stand for the sample's own */
    double size;       /* of the cloud, in the sample's unit */
    double dependence; /* as in the profile */
} tt_peak_search;

/* Appends to `peaks` (tt_peak), scale by scale. */
topotip_status tt_find_peaks(const tt_sample *sample, tt_peak_search search, tt_list *peaks);

#endif
