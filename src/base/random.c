/* SplitMix64 (Steele, Lea and Flood, 2014): a counter passed through a bijective hash. */
#include "base/random.h"

#include <math.h>

#include "base/numbers.h"

static uint64_t next_bits(tt_random *random) {
    random->state += UINT64_C(0x9e3779b97f4a7c15);
    uint64_t bits = random->state;
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

tt_random tt_random_stream(uint64_t seed, uint64_t key) {
    tt_random seeded = {seed};
    tt_random keyed = {next_bits(&seeded) ^ key};
    return (tt_random){next_bits(&keyed)};
}

double tt_uniform(tt_random *random) {
    return ((double)(next_bits(random) >> 12) + 0.5) * 0x1p-52;
}

/* The Box-Muller transform. */
double tt_normal(tt_random *random) {
    const double radius = sqrt(-2 * log(tt_uniform(random)));
    return radius * cos(2 * TT_PI * tt_uniform(random));
}
