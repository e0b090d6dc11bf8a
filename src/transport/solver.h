/* The outer iteration: from the starting state to a local minimum. */
#ifndef TT_SOLVER_H
#define TT_SOLVER_H

#include "topotip/transport.h"
#include "transport/descent.h"

/* Leaves the couplings in `problem`, and writes how the solve ended to `result`. The problem's
 * eps_points must be positive. */
topotip_status tt_minimise(tt_problem *problem, size_t max_iterations, tt_arena *arena,
                           topotip_transport *result);

#endif
