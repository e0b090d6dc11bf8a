/* Seeded random numbers, in independent streams, so that no result depends on a schedule. */
#ifndef TT_RANDOM_H
#define TT_RANDOM_H

#include <stdint.h>

typedef struct tt_random {
    uint64_t state;
} tt_random;

/* The stream numbered `key` (a frame, say) of `seed`. */
tt_random tt_random_stream(uint64_t seed, uint64_t key);

/* In the open interval (0, 1). */
double tt_uniform(tt_random *random);
double tt_normal(tt_random *random);

#endif
