/* The cycle of a loop that is cut off, and so has no death triangle to start from. */
#ifndef TT_PATHS_H
#define TT_PATHS_H

#include "homology/chain.h"

/* Writes the edge and the shortest path of earlier edges between its ends, as oriented terms in
 * `arena`. */
topotip_status tt_close_edge(const tt_filtration *filtration, uint32_t rank, tt_arena *arena,
                             tt_list *terms);

#endif
