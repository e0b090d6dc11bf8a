/* TpOT without regularisation of the point coupling, by conditional gradient. */
#ifndef TT_FRANK_WOLFE_H
#define TT_FRANK_WOLFE_H

#include "transport/solver.h"

/* As tt_minimise. The point coupling is written to `coupling`, in `arena`. */
topotip_status tt_minimise_exactly(tt_problem *problem, size_t max_iterations, tt_arena *arena,
                                   topotip_transport *result, tt_matrix *coupling);

#endif
