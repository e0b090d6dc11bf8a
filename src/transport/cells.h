/* A network's features with neighbouring points merged, for a rough solve. */
#ifndef TT_CELLS_H
#define TT_CELLS_H

#include "transport/features.h"

typedef struct tt_cells {
    tt_features features; /* with a row per cell: its points' mean */
    size_t *of_point;
} tt_cells;

/* As few as keep nearly all of the kernel. A small cloud keeps a cell per point. */
topotip_status tt_merge_into_cells(const tt_features *features, tt_arena *arena, tt_cells *cells);

#endif
