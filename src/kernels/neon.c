#define LANES 2
#include "kernels/vector.h"

const tt_kernels tt_neon_kernels = {"neon", multiply, exponentiate, scale_rows};
