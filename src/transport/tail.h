/* The part of `geom` that lies in a kernel's tail: the modes past those that the solver keeps. They
 * are too weak to move a coupling, but so many that together they change its value. */
#ifndef TT_TAIL_H
#define TT_TAIL_H

#include "transport/problem.h"

/* After a solve, corrects `geom` by each side's tail against the other's kept modes, from the whole
 * kernel. Only the correlation of the two tails with each other is then left out. */
topotip_status tt_add_tails(tt_problem *problem);

#endif
