/* What the library keeps behind a topotip_network. */
#ifndef TT_NETWORK_H
#define TT_NETWORK_H

#include "base/footprint.h"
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

/* As tt_workload_of, with the way in which homology would list the edges. */
tt_workload tt_network_workload(topotip_cloud cloud, tt_stage stage,
                                const topotip_settings *settings);

/* Returns TOPOTIP_TOO_LARGE, for a cloud whose homology proved too large for memory. */
topotip_status tt_refuse_holes(topotip_cloud cloud, const topotip_settings *settings,
                               topotip_error *error);

#endif
