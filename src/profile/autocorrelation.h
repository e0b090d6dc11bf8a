/* How much less a trajectory's points tell than independent ones. */
#ifndef TT_AUTOCORRELATION_H
#define TT_AUTOCORRELATION_H

#include <stddef.h>

/* By how much the autocorrelation of a centred series raises the variance of its mean; at
 * least 1. */
double tt_variance_inflation(const double *values, size_t count);

#endif
