/* Limited-memory BFGS: an inverse Hessian from the last few steps, by the two-loop recursion. */
#ifndef TT_LBFGS_H
#define TT_LBFGS_H

#include "base/linalg.h"

enum { TT_LBFGS_MEMORY = 12 };

typedef struct tt_lbfgs {
    /* A ring buffer of pairs: a step s, and the amount y by which it lowered the residual. */
    tt_matrix steps, changes;
    double products[TT_LBFGS_MEMORY]; /* s.y */
    size_t count, newest;
    const double *masses; /* by which inner products are weighted; borrowed */
    tt_matrix weighted_steps, weighted_changes;
} tt_lbfgs;

/* Check arena->failed before use. */
tt_lbfgs tt_lbfgs_create(tt_arena *arena, const double *masses, size_t size);

/* Ignores a pair that shows no positive curvature. */
void tt_lbfgs_update(tt_lbfgs *lbfgs, const double *step, const double *change);

/* Replaces a residual by the step that should remove it. With no pairs stored, it is left as
 * it is. */
void tt_lbfgs_direction(const tt_lbfgs *lbfgs, double *residual);

/* Adds all the pairs of `from` to `to`, which is for vectors of the same size. */
void tt_lbfgs_copy(const tt_lbfgs *from, tt_lbfgs *to);

#endif
