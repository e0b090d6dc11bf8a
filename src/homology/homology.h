/* From a cloud to its longest bars and their cycles. */
#ifndef TT_HOMOLOGY_H
#define TT_HOMOLOGY_H

#include "cloud/cloud.h"
#include "topotip/network.h"

/* The bars, and all that they point to, are allocated in `arena`. */
topotip_status tt_longest_bars(const tt_sorted_cloud *cloud, const topotip_settings *settings,
                               tt_arena *arena, const topotip_bar **bars, size_t *bar_count);

#endif
