/* The hot kernels on one core, beside what that core does in plain loops of fused multiply-adds and
 * of loads. */
#include <omp.h>
#include <stdio.h>

#include "kernels/kernels.h"

typedef double vector __attribute__((vector_size(32)));
enum { CHAINS = 12, POINTS = 504, WIDTH = 48, REPEATS = 2000 };

/* In GFLOP/s and GB/s. */
__attribute__((target("avx2,fma"))) static void measure_peaks(tt_matrix plan, double *flops,
                                                              double *bytes) {
    vector sums[CHAINS] = {0};
    double start = omp_get_wtime();
    for (long i = 0; i < 100000000; i++)
#pragma GCC unroll 12
        for (int k = 0; k < CHAINS; k++)
            __asm__ volatile("vfmadd231pd %1, %1, %0" : "+x"(sums[k]) : "x"((vector){0}));
    *flops = 0.1 * 8 * CHAINS / (omp_get_wtime() - start);
    start = omp_get_wtime();
    for (int turn = 0; turn < REPEATS; turn++)
        for (size_t i = 0; i < plan.rows * plan.columns / 4; i += 4)
#pragma GCC unroll 4
            for (size_t k = 0; k < 4; k++)
                sums[k] += ((volatile vector *)plan.values)[i + k];
    *bytes = 8e-9 * REPEATS * POINTS * POINTS / (omp_get_wtime() - start);
}

int main(void) {
    const tt_kernels *kernels = tt_select_kernels(TOPOTIP_CPU_AVX2);
    tt_arena arena = {0};
    const tt_matrix a = tt_new_matrix(&arena, 24, WIDTH), b = tt_new_matrix(&arena, WIDTH, POINTS),
                    plan = tt_new_matrix(&arena, POINTS, POINTS),
                    rows = tt_new_matrix(&arena, 5, POINTS);
    if (arena.failed || kernels == &tt_plain_kernels) {
        tt_release(arena);
        return 0;
    }
    kernels->exponentiate(tt_block_of(plan), rows.values, tt_row(rows, 1));
    double flops, bytes, times[4];
    measure_peaks(plan, &flops, &bytes);
    const tt_matrix strip = tt_view(plan.values, a.rows, POINTS);
    for (int kernel = 0; kernel < 3; kernel++) {
        times[kernel] = omp_get_wtime();
        for (int turn = 0; turn < REPEATS; turn++)
            if (kernel == 0)
                kernels->scale_rows(&(tt_scaling){tt_block_of(plan), POINTS, plan.values,
                                                  tt_row(rows, 2), plan.values, tt_row(rows, 3)});
            else if (kernel == 1)
                kernels->exponentiate(tt_block_of(strip), rows.values, tt_row(rows, 1));
            else
                kernels->multiply(tt_block_of(a), tt_block_of(b), tt_block_of(strip));
    }
    times[3] = omp_get_wtime();
    const double entries = 1e-9 * REPEATS * POINTS * (double)a.rows;
    printf("peaks: %.0f GFLOP/s; %.0f GB/s from a plan of 500 points\n", flops, bytes);
    printf("scaling: %.0f%% of that bandwidth\n",
           100 * 8e-9 * REPEATS * POINTS * POINTS / (times[1] - times[0]) / bytes);
    printf("exponential: %.2f ns an entry\n", (times[2] - times[1]) / entries);
    printf("product: %.0f%% of that arithmetic\n",
           100 * 2 * WIDTH * entries / (times[3] - times[2]) / flops);
    tt_release(arena);
    return 0;
}
