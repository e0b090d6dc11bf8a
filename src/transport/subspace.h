/* The leading modes of a kernel whose rank is too high to keep them all, by randomised subspace
 * iteration (Halko, Martinsson and Tropp, 2011). It costs N^2 for each mode. */
#ifndef TT_SUBSPACE_H
#define TT_SUBSPACE_H

#include "transport/kernel.h"

/* Of the centred kernel, scaled on both sides by the roots of the masses. */
typedef struct tt_subspace {
    tt_matrix basis;     /* points x its dimension, orthonormal */
    tt_matrix rotation;  /* each row holds a mode's coefficients in that basis */
    double *eigenvalues; /* ascending */
    tt_row_moments moments;
} tt_subspace;

/* Spans about the `count` leading modes, and the columns of `incidence` exactly: a coupling sends
 * cycles onto cycles however small their eigenvalues are. */
topotip_status tt_find_subspace(const tt_kernel *kernel, size_t count, tt_matrix incidence,
                                const topotip_settings *settings, tt_arena *arena,
                                tt_subspace *subspace);

#endif
