/* Starting states that follow from the two clouds, so that no rigid motion changes them. */
#ifndef TT_STARTS_H
#define TT_STARTS_H

#include "transport/problem.h"

enum { TT_MOST_STARTS = 16 };

/* Beside the product coupling. There are none where the kernels are too weak to prefer a pose. */
size_t tt_count_starts(const tt_problem *problem);

/* Whether they pair cycles, and so take some steps to find their poses. */
bool tt_starts_from_cycles(const tt_problem *problem);

void tt_write_start(const tt_problem *problem, size_t number, double *state);

#endif
