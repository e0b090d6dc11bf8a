/* An incremental filtration: it lists its edges a shell, or range of lengths, at a time, for clouds
 * of few coordinates. The sweep asks for no more than its classes need, which in an even cloud is a
 * few dozen per point. Its order, and so every bar and cycle, is that of the whole filtration. */
#ifndef TT_INCREMENTAL_H
#define TT_INCREMENTAL_H

#include "homology/filtration.h"

/* Whether such a cloud gets one. H2 and harmonic weights need the table of ranks. */
bool tt_is_incremental(size_t count, size_t dimension, bool euclidean,
                       const topotip_settings *settings);

/* Without edges yet. `vertices` are distinct, and ascend in their first coordinate. Free `edges`,
 * on failure too. */
topotip_status tt_start_filtration(const tt_space *vertices, double threshold,
                                   const topotip_settings *settings, tt_arena *arena,
                                   tt_filtration *filtration);

/* Adds a shell. TOPOTIP_TOO_LARGE if what is needed would not fit in memory. */
topotip_status tt_grow_filtration(tt_filtration *filtration);

#endif
