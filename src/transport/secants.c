#include "transport/secants.h"

#include <string.h>

#include "base/lanes.h"
#include "base/numbers.h"

tt_secants tt_new_secants(tt_arena *arena, const double *masses, size_t size) {
    tt_secants secants = {.masses = masses, .steps = tt_new_matrix(arena, TT_SECANTS, size)};
    secants.changes = tt_new_matrix(arena, TT_SECANTS, size);
    secants.weighted_steps = tt_new_matrix(arena, TT_SECANTS, size);
    secants.weighted_changes = tt_new_matrix(arena, TT_SECANTS, size);
    return secants;
}

void tt_copy_secants(const tt_secants *from, tt_secants *to) {
    for (size_t age = from->count; age-- > 0;) {
        const size_t k = (from->newest + TT_SECANTS - age) % TT_SECANTS;
        tt_remember_secant(to, tt_row(from->steps, k), tt_row(from->changes, k));
    }
}

void tt_remember_secant(tt_secants *secants, const double *step, const double *change) {
    const size_t size = secants->steps.columns;
    double product = 0;
    for (size_t i = 0; i < size; i++)
        product += secants->masses[i] * step[i] * change[i];
    if (!(product > 0))
        return;
    const size_t k = secants->newest = (secants->newest + 1) % TT_SECANTS;
    secants->count = tt_min(secants->count + 1, TT_SECANTS);
    secants->products[k] = product;
    memcpy(tt_row(secants->steps, k), step, size * sizeof *step);
    memcpy(tt_row(secants->changes, k), change, size * sizeof *change);
    for (size_t i = 0; i < size; i++) {
        tt_row(secants->weighted_steps, k)[i] = secants->masses[i] * step[i];
        tt_row(secants->weighted_changes, k)[i] = secants->masses[i] * change[i];
    }
}

static void add_multiple(double *restrict sum, double factor, const double *term, size_t size) {
    for (size_t i = 0; i < size; i++)
        sum[i] += factor * term[i];
}

TT_CLONED void tt_secant_step(const tt_secants *secants, double *residual) {
    const size_t size = secants->steps.columns;
    double weights[TT_SECANTS];
    for (size_t age = 0; age < secants->count; age++) {
        const size_t k = (secants->newest + TT_SECANTS - age) % TT_SECANTS;
        weights[age] =
            tt_dot(tt_row(secants->weighted_steps, k), residual, size) / secants->products[k];
        add_multiple(residual, -weights[age], tt_row(secants->changes, k), size);
    }
    if (secants->count > 0) { /* the newest pair's curvature stands in for the unexplored ones */
        const size_t k = secants->newest;
        const double flatness =
            secants->products[k] /
            tt_dot(tt_row(secants->changes, k), tt_row(secants->weighted_changes, k), size);
        for (size_t i = 0; i < size; i++)
            residual[i] *= flatness;
    }
    for (size_t age = secants->count; age-- > 0;) {
        const size_t k = (secants->newest + TT_SECANTS - age) % TT_SECANTS;
        const double back =
            tt_dot(tt_row(secants->weighted_changes, k), residual, size) / secants->products[k];
        add_multiple(residual, weights[age] - back, tt_row(secants->steps, k), size);
    }
}
