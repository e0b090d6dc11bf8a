#ifndef TT_DEPENDENCE_H
#define TT_DEPENDENCE_H

#include <stddef.h>

/* By how much the autocorrelation of a centred series raises the variance of its mean; at least 1.
 */
double tt_dependence(const double *values, size_t count);

#endif
