/* Pivoted Cholesky factors of a Gaussian kernel, which evaluate only the columns that they take. */
#ifndef TT_CHOLESKY_H
#define TT_CHOLESKY_H

#include "transport/features.h"

/* The mean diagonal entry that the factors may leave out. It bounds the error of `geom`. */
#define TT_RESIDUAL_TOLERANCE 1e-8

typedef struct tt_cholesky {
    tt_matrix factors;         /* any number x points. Free its values, on failure too */
    size_t pivots[TT_ANCHORS]; /* of the first factors */
    bool complete;             /* whether they are within the tolerance */
} tt_cholesky;

typedef struct tt_cholesky_limits {
    size_t most; /* factors */
    size_t
        gives_up_from; /* after so many, it stops where the residual falls too slowly for `most` */
    const volatile int *cancel;
} tt_cholesky_limits;

/* `points` are in multiples of the scale. */
topotip_status tt_run_cholesky(tt_matrix points, const double *masses, tt_cholesky_limits limits,
                               tt_cholesky *cholesky);

#endif
