/* Vietoris-Rips persistence of a cloud: its longest bars, with their cycles. */
#ifndef TT_HOMOLOGY_H
#define TT_HOMOLOGY_H

#include "cloud/cloud.h"
#include "topotip/network.h"

/* What is kept of a persistence diagram. Both lists have the longest bar first. */
typedef struct tt_diagram {
    topotip_bar *bars; /* settings->cycles of each dimension, with their cycles */
    size_t bar_count;
    topotip_bar *box_bars; /* the periodic box's own, which take none of those places */
    size_t box_bar_count;
    double total_length; /* of all bars but the box's, kept or not */
} tt_diagram;

/* The bars are in `arena`. */
topotip_status tt_longest_bars(const tt_sorted_cloud *cloud, const topotip_settings *settings,
                               tt_arena *arena, tt_diagram *diagram);

#endif
