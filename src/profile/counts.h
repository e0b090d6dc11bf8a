/* Counting clusters, loops and cavities. */
#ifndef TT_COUNTS_H
#define TT_COUNTS_H

#include "network/network.h"
#include "profile/sample.h"
#include "topotip/indicators.h"

/* Fills the profile's scores and its three counts, given its size. `plane` is the sample's
 * projection on its two longest axes, or has no values. `clusters` is as for tt_find_clusters. */
topotip_status tt_count_features(const tt_network *network, const tt_sample *sample,
                                 tt_matrix plane, topotip_profile *profile, size_t *clusters);

#endif
