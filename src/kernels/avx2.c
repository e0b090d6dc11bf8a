#define LANES 4
#include "kernels/vector.h"

const tt_kernels tt_avx2_kernels = {"avx2", multiply, exponentiate, scale_rows};
