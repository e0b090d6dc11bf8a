/* What the library keeps behind a topotip_network. */
#ifndef TT_NETWORK_H
#define TT_NETWORK_H

#include "cloud/cloud.h"
#include "topotip/network.h"

typedef struct tt_network {
    topotip_network public;
    tt_sorted_cloud sorted;
    tt_matrix incidence; /* sorted points x bars */
    tt_arena arena;
} tt_network;

static inline const tt_network *tt_network_of(const topotip_network *network) {
    return (const tt_network *)network;
}

/* Writes the peak memory of topotip_network_create. Fails on a cloud too large for these settings.
 */
topotip_status tt_network_bytes(topotip_cloud cloud, const topotip_settings *settings,
                                double *bytes, topotip_error *error);

#endif
