/* Shannon entropy, for the paper's equations (12) to (16). */
#ifndef TT_ENTROPY_H
#define TT_ENTROPY_H

#include <stddef.h>

/* The Shannon entropy, in nats, of the positive ones among `count` weights that lie `stride` apart,
 * once they are scaled to sum to 1. It is 0 where there are none. */
double tt_entropy(const double *weights, size_t count, size_t stride);

#endif
