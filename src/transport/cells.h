/* Coarse versions of a network's features, for a warm start: fewer points, or fewer modes. */
#ifndef TT_CELLS_H
#define TT_CELLS_H

#include "transport/features.h"

typedef struct tt_cells {
    tt_features features; /* with a row per cell: its points' mean */
    size_t *of_point;
} tt_cells;

/* A cell for each point. */
topotip_status tt_keep_points(const tt_features *features, tt_arena *arena, tt_cells *cells);

/* Merges neighbouring points into about `count` cells, and more where cycles cut them. */
topotip_status tt_merge_into_cells(const tt_features *features, size_t count, tt_arena *arena,
                                   tt_cells *cells);

/* Drops the modes whose eigenvalues are under `least` in magnitude, and all but the `most`
 * strongest. Those that stay keep their order. */
topotip_status tt_keep_leading_modes(const tt_features *features, double least, size_t most,
                                     tt_arena *arena, tt_features *leading);

/* Which of the features' modes is the given one of the leading. */
size_t tt_mode_among(const tt_features *features, const tt_features *leading, size_t mode);

#endif
