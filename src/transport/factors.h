/* A kernel matrix as a sum of products, found by the cheapest route that its kind allows. */
#ifndef TT_FACTORS_H
#define TT_FACTORS_H

#include "transport/cholesky.h"
#include "transport/subspace.h"

/* These fill the features' rank, eigenvalues, mean and energy, and allocate `all` with its
 * centrality and modes. Modes with eigenvalues under `least` in magnitude are left out. */

/* Overwrites the factors. Fills the anchors too. */
topotip_status tt_adopt_cholesky(const tt_cholesky *cholesky, double least, tt_arena *scratch,
                                 tt_arena *arena, tt_features *features);

/* Overwrites the subspace. What lies outside of it is the features' tail. */
topotip_status tt_adopt_subspace(const tt_subspace *subspace, double least, tt_arena *arena,
                                 tt_features *features);

/* Squared distances have the rank of the coordinates. */
topotip_status tt_factor_squares(double least, tt_arena *scratch, tt_arena *arena,
                                 tt_features *features);

/* Any kernel, at a cost of N^3. */
topotip_status tt_factor_dense(double least, const volatile int *cancel, tt_arena *scratch,
                               tt_arena *arena, tt_features *features);

#endif
