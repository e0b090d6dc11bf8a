/* A kernel matrix as a sum of products, found by the cheapest route that its kind allows. */
#ifndef TT_FACTORS_H
#define TT_FACTORS_H

#include "transport/features.h"

/* These fill the features' rank, eigenvalues, mean and energy, and allocate `all` with its
 * centrality and modes. `points` are in multiples of the scale. Modes with eigenvalues under
 * `least` in magnitude are left out. */

/* By pivoted Cholesky. Fills the anchors too. TOPOTIP_TOO_LARGE past `most_rank`. */
topotip_status tt_factor_gaussian(tt_matrix points, double least, size_t most_rank,
                                  const volatile int *cancel, tt_arena *scratch, tt_arena *arena,
                                  tt_features *features);

/* Squared distances have the rank of the coordinates. */
topotip_status tt_factor_squares(tt_matrix points, double least, tt_arena *scratch, tt_arena *arena,
                                 tt_features *features);

/* Any symmetric matrix, which is overwritten. It costs N^3. */
topotip_status tt_factor_dense(tt_matrix kernel, double least, tt_arena *scratch, tt_arena *arena,
                               tt_features *features);

#endif
