#define VECTOR_BYTES 32
#define SINGLE_PRECISION
#include "kernels/vector.h"

const tt_kernels tt_avx2_singles = VECTOR_KERNELS("avx2", NULL);
