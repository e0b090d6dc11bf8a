/* Lowering the objective of one problem, step by step. */
#ifndef TT_DESCENT_H
#define TT_DESCENT_H

#include "topotip/transport.h"
#include "transport/problem.h"

/* Momentum starts once residual_norm is this small. Earlier, it could carry the state into another
 * basin. */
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
    double residual_norm; /* the residual's squared norm, as the same share */
    bool escaping;        /* whether the residual grew, as it does near a saddle */
    bool concave;         /* as tt_is_concave */
} tt_descent;

/* The caller then writes the state. */
topotip_status tt_begin_descent(tt_problem *problem, size_t max_iterations, tt_arena *arena,
                                tt_descent *descent);

/* Forgets the way by which the state was reached. */
void tt_restart_descent(tt_descent *descent, size_t max_iterations);

/* The first steps from tt_starting_state. */
void tt_open(tt_descent *descent);

/* Spends the steps that are left on a rough look at where the state leads. */
void tt_probe(tt_descent *descent);

/* Comes near enough to a minimum to warm-start another problem. */
void tt_settle(tt_descent *descent);

/* Settles at each half of the problem's eps_points, which must be `eps` times a power of two, until
 * it is `eps`. */
void tt_cool(tt_descent *descent, double eps);

/* Minimises until "converged" holds. */
topotip_stop tt_converge(tt_descent *descent);

double tt_marginal_error(const tt_problem *problem);

/* The least eps_points that is solved directly. Smaller ones are reached from it by halving. */
double tt_initial_eps(const tt_problem *problem);

#endif
