/* Coarse versions of a network's features, for a warm start: fewer points, or fewer modes. */
#ifndef TT_CELLS_H
#define TT_CELLS_H

#include "transport/features.h"

typedef struct tt_cells {
    tt_features features; /* with a row per cell: its points' mean */
    size_t *of_point;
} tt_cells;

/* Merges neighbouring points into as few cells as keep 99% of the kernel's variance. A small cloud
 * keeps a cell per point. */
topotip_status tt_merge_into_cells(const tt_features *features, tt_arena *arena, tt_cells *cells);

/* Drops the modes whose positive eigenvalues are too small against `eps` to affect which local
 * minimum is reached. Eigenvalues ascend, so the last modes remain. */
topotip_status tt_keep_leading_modes(const tt_features *features, double eps, tt_arena *arena,
                                     tt_features *leading);

#endif
