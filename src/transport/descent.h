/* Lowering the objective of one problem, step by step. */
#ifndef TT_DESCENT_H
#define TT_DESCENT_H

#include "topotip/transport.h"
#include "transport/problem.h"

/* Momentum waits until the pull is this small, lest it carry the state into another basin. */
#define TT_SETTLED_RESIDUAL 1e-3

typedef struct tt_descent {
    tt_problem *problem;
    size_t steps_left, inexact_sweeps;
    double *state;    /* of the current couplings */
    double *velocity; /* how the last step changed it */
    double *residual; /* how much of that change was not momentum */
    double step_size; /* the share of each step that is taken */
    double objective;
    double decrease;      /* of the objective in the last step, as a share of what can change */
    double residual_norm; /* the residual's squared size, as the same share: about a plain step's
                             fall */
    bool escaping;        /* whether the residual grew, as it does near a saddle */
    bool concave;
} tt_descent;

/* The caller then writes the state. */
topotip_status tt_begin_descent(tt_problem *problem, size_t max_iterations, tt_arena *arena,
                                tt_descent *descent);

/* From tt_starting_state, and from a state that is in its basin already. */
topotip_stop tt_descend(tt_descent *descent);
topotip_stop tt_converge(tt_descent *descent);

double tt_marginal_error(const tt_problem *problem);

/* A regularisation at which the solve is still easy. */
double tt_initial_eps(const tt_problem *problem);

#endif
