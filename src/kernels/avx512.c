#define LANES 8
#include "kernels/vector.h"

const tt_kernels tt_avx512_kernels = {"avx512", multiply, exponentiate, scale_rows};
