/* A filtration's start in any space, from a table of all the pairs. */
#ifndef TT_PAIR_TABLE_H
#define TT_PAIR_TABLE_H

#include "homology/filtration.h"

/* Gives the filtration its squares, its ranks and its skeleton, and lowers its threshold to the
 * enclosing radius: from there on the complex is a cone, and has no homology. There is no skeleton
 * where all the edges are needed, or where most tie. */
topotip_status tt_tabulate_pairs(tt_filtration *filtration, tt_arena *arena);

#endif
