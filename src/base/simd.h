/* Four doubles at a time, for loops whose bits must not depend on the CPU. */
#ifndef TT_SIMD_H
#define TT_SIMD_H

#include <stdint.h>
#include <stdlib.h>

enum { TT_LANES = 4 };

/* May point anywhere in an array of doubles. */
typedef double tt_lanes
    __attribute__((vector_size(TT_LANES * sizeof(double)), may_alias, aligned(8)));

#define TT_LANES_AT(values) (*(tt_lanes *)(values))
#define TT_SUM_OF(lanes) (((lanes)[0] + (lanes)[1]) + ((lanes)[2] + (lanes)[3]))

/* max(x, 0) in each lane. A vector comparison gives all ones or all zeros, which serves as
 * a mask. */
typedef int64_t tt_lane_bits __attribute__((vector_size(TT_LANES * sizeof(double))));
#define TT_POSITIVE_PART(lanes) ((tt_lanes)((tt_lane_bits)(lanes) & ((lanes) > 0)))

/* Compiles a function for AVX2 as well, or for AVX-512 too, and lets the loader choose. None fuses
 * a product with a sum, so they agree exactly. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define TT_CLONED __attribute__((target_clones("avx2", "default")))
#define TT_CLONED_WIDELY __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define TT_CLONED
#define TT_CLONED_WIDELY
#endif

#endif
