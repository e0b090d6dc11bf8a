#define VECTOR_BYTES 64
#include "kernels/vector.h"

const tt_kernels tt_avx512_kernels = VECTOR_KERNELS("avx512", &tt_avx512_singles);
