/* A network's features with neighbouring points merged, or faint modes left out, for a rough solve.
 */
#ifndef TT_CELLS_H
#define TT_CELLS_H

#include "transport/features.h"

typedef struct tt_cells {
    tt_features features; /* with a row per cell: its points' mean */
    size_t *of_point;
} tt_cells;

/* As few as keep nearly all of the kernel. A small cloud keeps a cell per point. */
topotip_status tt_merge_into_cells(const tt_features *features, tt_arena *arena, tt_cells *cells);

/* Without the Gaussian kernel's modes that are too faint to choose a basin at this `eps`. Those
 * that remain were the last. */
topotip_status tt_keep_leading_modes(const tt_features *features, double eps, tt_arena *arena,
                                     tt_features *leading);

#endif
