/* Limited-memory BFGS: what recent steps have shown of a function's curvature. */
#ifndef TT_SECANTS_H
#define TT_SECANTS_H

#include "base/linalg.h"

enum { TT_SECANTS = 12 };

typedef struct tt_secants {
    tt_matrix steps, changes; /* a ring of pairs: a step, and how much it lowered the residual */
    double products[TT_SECANTS];
    size_t count, newest;
    const double *masses; /* by which inner products are weighted; borrowed */
    tt_matrix weighted_steps, weighted_changes;
} tt_secants;

/* Check arena->failed before use. */
tt_secants tt_new_secants(tt_arena *arena, const double *masses, size_t size);

/* Ignores a pair that shows no positive curvature. */
void tt_remember_secant(tt_secants *secants, const double *step, const double *change);

/* Replaces a residual by the step that should remove it. With nothing remembered, that is itself.
 */
void tt_secant_step(const tt_secants *secants, double *residual);

/* Between two of the same size. */
void tt_copy_secants(const tt_secants *from, tt_secants *to);

#endif
