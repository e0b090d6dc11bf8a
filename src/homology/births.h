/* Only an edge whose lune is empty, one of the relative neighbourhood graph, can join two
 * components or bear a loop. */
#ifndef TT_BIRTHS_H
#define TT_BIRTHS_H

#include "base/linalg.h"

/* Writes a length just past the longest such edge among distinct points. */
topotip_status tt_bound_births(tt_matrix points, const volatile int *cancel, double *length);

#endif
