/* The lune of an edge is the set of points that are nearer to both its ends than they are to each
 * other. Only an edge with an empty lune, which is one of the relative neighbourhood graph, can
 * join two components or create a loop. */
#ifndef TT_BIRTHS_H
#define TT_BIRTHS_H

#include "base/linalg.h"

/* Writes a length just past the longest such edge among distinct points. */
topotip_status tt_bound_births(tt_matrix points, const volatile int *cancel, double *length);

#endif
