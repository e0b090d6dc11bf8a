#include "support/clouds.h"

/* AVX-512's source at its own width, built for any CPU, so that its logic is tested everywhere. */
#define LANES 8
#include "kernels/vector.h"

static const tt_kernels eight_lanes = {"eight lanes", multiply, exponentiate, scale_rows};

static tt_matrix random_matrix(tt_arena *arena, uint64_t *seed, size_t rows, size_t columns,
                               double low, double high) {
    const tt_matrix matrix = tt_new_matrix(arena, rows, columns);
    for (size_t i = 0; i < rows * columns; i++)
        matrix.values[i] = low + (high - low) * uniform(seed);
    return matrix;
}

typedef struct outputs {
    tt_matrix product, weights, peaks, row_scales, column_sums;
} outputs;

static outputs run_kernels(const tt_kernels *kernels, uint64_t seed, tt_arena *arena) {
    const size_t rows = TT_ROW_BLOCK * (1 + below(&seed, 5)), depth = 1 + below(&seed, 600);
    const size_t columns = TT_COLUMN_BLOCK * (1 + below(&seed, 9));
    const double range = pow(10, 4 * uniform(&seed) - 1); /* to past the least exponent */
    const tt_matrix a = random_matrix(arena, &seed, rows, depth, 0, 1);
    const tt_matrix b = random_matrix(arena, &seed, depth, columns, 0, 1);
    const tt_matrix offsets = random_matrix(arena, &seed, 1, columns, -range, 0);
    const tt_matrix column_scales = random_matrix(arena, &seed, 1, columns, 0.1, 10);
    const tt_matrix masses = random_matrix(arena, &seed, 1, rows, 0.01, 0.1);
    outputs out = {.product = random_matrix(arena, &seed, rows, columns, 5, 6)};
    out.weights = random_matrix(arena, &seed, rows, columns, -range, range);
    out.column_sums = random_matrix(arena, &seed, 1, columns, 5, 6);
    out.peaks = tt_new_matrix(arena, 1, rows);
    out.row_scales = tt_new_matrix(arena, 1, rows);

    kernels->multiply(a, b, out.product);
    kernels->exponentiate(out.weights, offsets.values, out.peaks.values);
    const tt_scaling scaling = {out.weights,          rows - below(&seed, TT_ROW_BLOCK),
                                masses.values,        out.row_scales.values,
                                column_scales.values, out.column_sums.values};
    kernels->scale_rows(&scaling);
    return out;
}

static void assert_same_matrix(tt_matrix actual, tt_matrix expected) {
    for (size_t i = 0; i < expected.rows * expected.columns; i++)
        assert_near(actual.values[i], expected.values[i], 1e-12 * fabs(expected.values[i]));
}

static void assert_matches_plain(const tt_kernels *kernels) {
    for (uint64_t seed = 0; seed < 200; seed++) {
        tt_arena arena = {0};
        const outputs actual = run_kernels(kernels, seed, &arena);
        const outputs expected = run_kernels(&tt_plain_kernels, seed, &arena);
        assert_same_matrix(actual.product, expected.product);
        assert_same_matrix(actual.weights, expected.weights);
        assert_same_matrix(actual.peaks, expected.peaks);
        assert_same_matrix(actual.row_scales, expected.row_scales);
        assert_same_matrix(actual.column_sums, expected.column_sums);
        tt_release(arena);
    }
}

static void assert_level_matches_plain(topotip_cpu level) {
    if (tt_select_kernels(level) == tt_select_kernels(level - 1))
        skip(); /* this CPU lacks it */
    assert_matches_plain(tt_select_kernels(level));
}

TEST(neon_matches_plain) {
#ifdef __aarch64__
    assert_string_equal(tt_select_kernels(TOPOTIP_CPU_AVX512)->name, "neon");
#endif
    assert_level_matches_plain(TOPOTIP_CPU_NEON);
}

TEST(avx2_matches_plain) {
    assert_level_matches_plain(TOPOTIP_CPU_AVX2);
}

TEST(avx512_matches_plain) {
    assert_level_matches_plain(TOPOTIP_CPU_AVX512);
}

TEST(eight_lanes_match_plain_on_any_cpu) {
    assert_matches_plain(&eight_lanes);
}

TEST(the_plain_path_can_be_chosen) {
    assert_ptr_equal(tt_select_kernels(TOPOTIP_CPU_PLAIN), &tt_plain_kernels);
}

RUN_TESTS(CASE(neon_matches_plain), CASE(avx2_matches_plain), CASE(avx512_matches_plain),
          CASE(eight_lanes_match_plain_on_any_cpu), CASE(the_plain_path_can_be_chosen))
