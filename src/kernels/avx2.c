#define VECTOR_BYTES 32
#include "kernels/vector.h"

const tt_kernels tt_avx2_kernels = VECTOR_KERNELS("avx2", &tt_avx2_singles);
