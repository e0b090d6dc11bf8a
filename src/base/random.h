/* Seeded random numbers, in independent streams, so that no result depends on a schedule. */
#ifndef TT_RANDOM_H
#define TT_RANDOM_H

#include <stddef.h>
#include <stdint.h>

typedef struct tt_random {
    uint64_t state;
} tt_random;

/* The stream numbered `key` (a frame, say) of `seed`. */
tt_random tt_random_stream(uint64_t seed, uint64_t key);

/* In the open interval (0, 1). */
double tt_uniform(tt_random *random);
double tt_normal(tt_random *random);

/* An integer in [0, bound), for a bound of at most 2^32. It steps the state by Knuth's MMIX linear
 * congruential generator, which is faster than the hash. */
static inline size_t tt_random_below(tt_random *random, size_t bound) {
    random->state = random->state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (size_t)((random->state >> 32) * bound >> 32);
}

#endif
