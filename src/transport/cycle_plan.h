/* The cycle coupling for fixed gains: entropic transport between two diagrams, each with its
 * diagonal. Sinkhorn's steps stall on it, so it is solved by Newton's method on the dual. */
#ifndef TT_CYCLE_PLAN_H
#define TT_CYCLE_PLAN_H

#include "transport/network_simplex.h"

typedef struct tt_cycle_plan {
    /* M x M': what a unit of mass saves by going from bar to bar instead of by the diagonal.
     * The caller writes it before each solve. */
    tt_matrix gains;
    tt_matrix coupling; /* (M + 1) x (M' + 1), the diagonal last */
    double marginal_error;
    double divergence; /* KL(coupling | product) */

    double *potentials, *trial, *gradient, *step; /* per bar of the second diagram */
    tt_matrix hessian;
    tt_network_simplex exact;
    const volatile int *cancel; /* may be NULL. Once set, a solve stops short of the marginals */
} tt_cycle_plan;

topotip_status tt_cycle_plan_init(tt_cycle_plan *plan, size_t rows, size_t columns,
                                  const volatile int *cancel, tt_arena *arena);

/* Starts from the previous solution. `eps` may be 0. */
void tt_cycle_plan_solve(tt_cycle_plan *plan, double eps);

/* The mass of one bar, 1 / (M + M'); 0 if there are none. */
double tt_bar_mass(const tt_cycle_plan *plan);

#endif
