/* Harmonic incidence: how much of a loop's smoothest flow passes each vertex. */
#ifndef TT_HARMONIC_H
#define TT_HARMONIC_H

#include "homology/cycles.h"

/* Writes a weight in [0, 1] per vertex, for the class of `cycle` in the complex of the first
 * `edge_count` edges. `pairs` are those that `loops` were made from. */
topotip_status tt_harmonic_weights(tt_cycles *loops, const tt_pair *pairs, const tt_list *cycle,
                                   uint32_t edge_count, double *weights);

#endif
