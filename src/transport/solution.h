/* A solved problem, and what is read from its point coupling. */
#ifndef TT_SOLUTION_H
#define TT_SOLUTION_H

#include "transport/problem.h"

/* The side with fewer features is put on the right, where they set the cost of a step, so the
 * reference may be on either. */
typedef struct tt_solution {
    tt_problem problem;
    tt_matrix exact; /* the point coupling, where it is not regularised */
    bool swapped;    /* whether the reference is on the right */
} tt_solution;

/* Points are numbered as in the caller's clouds. Any member may be NULL. */
typedef struct tt_coupling_outputs {
    double *coupling; /* reference x target */
    size_t *images;   /* per point of the reference, the target's that gets most of its mass */
    size_t *origins;  /* per point of the target, the reference's that sends it most */
    size_t *pairs;    /* as tt_round_coupling writes them */
} tt_coupling_outputs;

topotip_status tt_read_coupling(const tt_solution *solution, tt_coupling_outputs requested);

/* Pairs every point of the larger cloud with one of the smaller, using those as evenly as it can,
 * for the most mass. Writes the reference's row and the target's, in the order of the larger's
 * rows. */
topotip_status tt_round_coupling(const tt_solution *solution, size_t *pairs);

/* The caller's row of each of a side's points. */
static inline const size_t *tt_rows_of(const tt_features *side) {
    return tt_network_of(side->network)->sorted.rows;
}

#endif
