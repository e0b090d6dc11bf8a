/* Clusters as peaks of density, at each of several bandwidths. */
#ifndef TT_PEAKS_H
#define TT_PEAKS_H

#include "profile/density.h"
#include "profile/scores.h"

/* The least rise of a cluster, even in empty space. It is about that of four points on
 * their own. */
#define TT_SMALLEST_CLUSTER 0.9

/* A peak other than the highest. */
typedef struct tt_peak {
    size_t scale;
    size_t mode, highest; /* its own point of the estimate, and that of the highest peak */
    tt_candidate candidate;
} tt_peak;

/* Appends to `peaks` (tt_peak), scale by scale. */
topotip_status tt_find_peaks(const tt_density *kde, tt_arena *arena, tt_list *peaks);

#endif
