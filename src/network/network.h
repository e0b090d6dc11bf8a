/* What the library keeps behind a topotip_network. */
#ifndef TT_NETWORK_H
#define TT_NETWORK_H

#include "homology/homology.h"

typedef struct tt_network {
    topotip_network public;
    tt_sorted_cloud sorted;
    tt_matrix incidence;       /* sorted points x bars */
    topotip_settings settings; /* that it was made with */
    tt_arena arena;
} tt_network;

static inline const tt_network *tt_network_of(const topotip_network *network) {
    return (const tt_network *)network;
}

/* As topotip_network_create for a cloud that has been checked, with its bars if they are known.
 * Takes over `arena`, which holds them. */
topotip_status tt_network_with_bars(topotip_cloud cloud, const topotip_settings *settings,
                                    const tt_diagram *known, tt_arena arena,
                                    topotip_network **network, topotip_error *error);

/* Writes the peak memory of topotip_network_create. Fails on a cloud too large for
 * these settings. */
topotip_status tt_network_bytes(topotip_cloud cloud, const topotip_settings *settings,
                                double *bytes, topotip_error *error);

#endif
