/* The outer iteration: from the starting state to a local minimum. */
#ifndef TT_SOLVER_H
#define TT_SOLVER_H

#include "topotip/transport.h"
#include "transport/problem.h"

/* Leaves the couplings in `problem`, and writes the distortions and the outcome to `result`. */
topotip_status tt_minimise(tt_problem *problem, size_t max_iterations, tt_arena *arena,
                           topotip_transport *result);

#endif
