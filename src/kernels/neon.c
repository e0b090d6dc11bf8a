#define VECTOR_BYTES 16
#include "kernels/vector.h"

const tt_kernels tt_neon_kernels = VECTOR_KERNELS("neon", &tt_neon_singles);
