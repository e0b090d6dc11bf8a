/* Starting states that follow from the two clouds, so that no rigid motion changes them. */
#ifndef TT_STARTS_H
#define TT_STARTS_H

#include "transport/problem.h"

enum { TT_MOST_STARTS = 19 };

/* Beside the product coupling. */
size_t tt_count_starts(const tt_problem *problem);

/* Whether two modes do not fix a pose, so that a start takes some steps to find one. */
bool tt_has_many_poses(const tt_problem *problem);

void tt_write_start(const tt_problem *problem, size_t number, double *state);

#endif
