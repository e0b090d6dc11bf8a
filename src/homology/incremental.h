/* A filtration lists its edges a shell, or range of lengths, at a time. The sweep asks for no more
 * than its classes need, which in an even cloud is a few dozen per point. Its order, and so every
 * bar and cycle, is that of the whole filtration. */
#ifndef TT_INCREMENTAL_H
#define TT_INCREMENTAL_H

#include "homology/filtration.h"

/* Whether such a cloud needs no table of all its pairs. H2 and harmonic weights need the ranks. */
bool tt_needs_no_table(size_t count, size_t dimension, bool euclidean,
                       const topotip_settings *settings);

/* Without edges yet. `vertices` are distinct, and under geometric ties ascend in their first
 * coordinate. Free `edges`, on failure too. */
topotip_status tt_start_filtration(const tt_space *vertices, double threshold, double room,
                                   const topotip_settings *settings, tt_arena *arena,
                                   tt_filtration *filtration);

/* Adds a shell, or all the edges if there is no skeleton. TOPOTIP_TOO_LARGE if what is needed would
 * not fit in memory. */
topotip_status tt_grow_filtration(tt_filtration *filtration);

#endif
