#define VECTOR_BYTES 64
#define SINGLE_PRECISION
#include "kernels/vector.h"

const tt_kernels tt_avx512_singles = VECTOR_KERNELS("avx512", NULL);
