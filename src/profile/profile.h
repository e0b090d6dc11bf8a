/* A frame's own measures of shape, and its counts of clusters and holes. */
#ifndef TT_PROFILE_H
#define TT_PROFILE_H

#include "topotip/indicators.h"

/* As topotip_network_profile, with each row's cluster as in topotip_row. `cancel` and `clusters`
 * may be NULL. */
topotip_status tt_measure_profile(const topotip_network *network, const volatile int *cancel,
                                  topotip_profile *profile, size_t *clusters);

#endif
