/* Exact signs of the two determinants of planar geometry. Coordinates must be 0, or at least
 * TT_LEAST_COORDINATE in magnitude, so that no product underflows. */
#ifndef TT_PREDICATES_H
#define TT_PREDICATES_H

#include <stdbool.h>

#define TT_LEAST_COORDINATE 1e-50

/* Whether the path a, b, c turns left. */
bool tt_turns_left(const double *a, const double *b, const double *c);

/* Whether d is strictly inside the circle through a, b and c, which turn left. */
bool tt_is_in_circle(const double *a, const double *b, const double *c, const double *d);

#endif
