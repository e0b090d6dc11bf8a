#include "transport/lbfgs.h"

#include <string.h>

#include "base/numbers.h"
#include "base/simd.h"

tt_lbfgs tt_lbfgs_create(tt_arena *arena, const double *masses, size_t size) {
    tt_lbfgs lbfgs = {.masses = masses, .steps = tt_new_matrix(arena, TT_LBFGS_MEMORY, size)};
    lbfgs.changes = tt_new_matrix(arena, TT_LBFGS_MEMORY, size);
    lbfgs.weighted_steps = tt_new_matrix(arena, TT_LBFGS_MEMORY, size);
    lbfgs.weighted_changes = tt_new_matrix(arena, TT_LBFGS_MEMORY, size);
    return lbfgs;
}

void tt_lbfgs_copy(const tt_lbfgs *from, tt_lbfgs *to) {
    for (size_t age = from->count; age-- > 0;) {
        const size_t k = (from->newest + TT_LBFGS_MEMORY - age) % TT_LBFGS_MEMORY;
        tt_lbfgs_update(to, tt_row(from->steps, k), tt_row(from->changes, k));
    }
}

void tt_lbfgs_update(tt_lbfgs *lbfgs, const double *step, const double *change) {
    const size_t size = lbfgs->steps.columns;
    double product = 0;
    for (size_t i = 0; i < size; i++)
        product += lbfgs->masses[i] * step[i] * change[i];
    if (!(product > 0))
        return;
    const size_t k = (lbfgs->newest + 1) % TT_LBFGS_MEMORY;
    lbfgs->newest = k;
    lbfgs->count = tt_min(lbfgs->count + 1, TT_LBFGS_MEMORY);
    lbfgs->products[k] = product;
    memcpy(tt_row(lbfgs->steps, k), step, size * sizeof *step);
    memcpy(tt_row(lbfgs->changes, k), change, size * sizeof *change);
    for (size_t i = 0; i < size; i++) {
        tt_row(lbfgs->weighted_steps, k)[i] = lbfgs->masses[i] * step[i];
        tt_row(lbfgs->weighted_changes, k)[i] = lbfgs->masses[i] * change[i];
    }
}

static void add_multiple(double *restrict sum, double factor, const double *term, size_t size) {
    for (size_t i = 0; i < size; i++)
        sum[i] += factor * term[i];
}

TT_CLONED void tt_lbfgs_direction(const tt_lbfgs *lbfgs, double *residual) {
    const size_t size = lbfgs->steps.columns;
    double weights[TT_LBFGS_MEMORY];
    for (size_t age = 0; age < lbfgs->count; age++) {
        const size_t k = (lbfgs->newest + TT_LBFGS_MEMORY - age) % TT_LBFGS_MEMORY;
        weights[age] =
            tt_dot(tt_row(lbfgs->weighted_steps, k), residual, size) / lbfgs->products[k];
        add_multiple(residual, -weights[age], tt_row(lbfgs->changes, k), size);
    }
    if (lbfgs->count > 0) { /* the initial inverse Hessian is s.y / y.y of the newest pair */
        const size_t k = lbfgs->newest;
        const double initial_scale =
            lbfgs->products[k] /
            tt_dot(tt_row(lbfgs->changes, k), tt_row(lbfgs->weighted_changes, k), size);
        for (size_t i = 0; i < size; i++)
            residual[i] *= initial_scale;
    }
    for (size_t age = lbfgs->count; age-- > 0;) {
        const size_t k = (lbfgs->newest + TT_LBFGS_MEMORY - age) % TT_LBFGS_MEMORY;
        const double back =
            tt_dot(tt_row(lbfgs->weighted_changes, k), residual, size) / lbfgs->products[k];
        add_multiple(residual, weights[age] - back, tt_row(lbfgs->steps, k), size);
    }
}
