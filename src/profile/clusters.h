/* A frame's clusters: how far each stands out from noise, and which points it has. */
#ifndef TT_CLUSTERS_H
#define TT_CLUSTERS_H

#include "profile/sample.h"
#include "topotip/indicators.h"

/* Raises the profile's scores of dimension 0, given its size. Unless `clusters` is NULL, writes
 * there each row's cluster, as in topotip_row. `plane` is as for tt_count_features. */
topotip_status tt_find_clusters(const tt_sample *sample, tt_matrix plane, topotip_profile *profile,
                                size_t *clusters);

#endif
