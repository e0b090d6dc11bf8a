#define VECTOR_BYTES 16
#define SINGLE_PRECISION
#include "kernels/vector.h"

const tt_kernels tt_neon_singles = VECTOR_KERNELS("neon", NULL);
