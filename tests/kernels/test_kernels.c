#include "support/clouds.h"

/* AVX-512's source at its own width, built for any CPU, so that its logic is tested everywhere. */
#define VECTOR_BYTES 64
#include "kernels/vector.h"

static const tt_kernels eight_lanes = VECTOR_KERNELS("eight lanes", NULL);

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

static tt_block packed(const tt_kernels *kernels, tt_matrix matrix, tt_arena *arena) {
    tt_block block = tt_block_of(matrix);
    block.values = tt_allocate(arena, matrix.rows * matrix.columns, kernels->entry_size);
    kernels->pack(matrix.values, matrix.rows * matrix.columns, block.values);
    return block;
}

static void unpack_into(const tt_kernels *kernels, tt_block block, tt_matrix matrix) {
    kernels->unpack(block.values, block.rows * block.columns, matrix.values);
}

/* The sizes and the range of exponents are such as `tested` takes. */
static outputs run_kernels(const tt_kernels *kernels, const tt_kernels *tested, uint64_t seed,
                           tt_arena *arena) {
    const size_t rows = TT_ROW_BLOCK * (1 + below(&seed, 5)), depth = 1 + below(&seed, 600);
    const size_t columns = tested->column_block * (1 + below(&seed, 9));
    /* For doubles, to past the least exponent. That of floats differs from the plain kernels'. */
    const double range =
        fmin(pow(10, 4 * uniform(&seed) - 1), tested->entry_size == sizeof(double) ? INFINITY : 19);
    const tt_matrix a = random_matrix(arena, &seed, rows, depth, 0, 1);
    const tt_matrix b = random_matrix(arena, &seed, depth, columns, 0, 1);
    const tt_matrix offsets = random_matrix(arena, &seed, 1, columns, -range, 0);
    const tt_matrix column_scales = random_matrix(arena, &seed, 1, columns, 0.1, 10);
    const tt_matrix masses = random_matrix(arena, &seed, 1, rows, 0.01, 0.1);
    outputs out = {.product = random_matrix(arena, &seed, rows, columns, 5, 6)};
    out.weights = random_matrix(arena, &seed, rows, columns, -range, range);
    out.column_sums = random_matrix(arena, &seed, 1, columns, 0.005, 0.006);
    out.peaks = tt_new_matrix(arena, 1, rows);
    out.row_scales = tt_new_matrix(arena, 1, rows);
    const tt_block product = packed(kernels, out.product, arena),
                   weights = packed(kernels, out.weights, arena),
                   sums = packed(kernels, out.column_sums, arena);

    kernels->multiply(packed(kernels, a, arena), packed(kernels, b, arena), product);
    kernels->exponentiate(weights, packed(kernels, offsets, arena).values, out.peaks.values);
    kernels->scale_rows(&(tt_scaling){weights, rows - below(&seed, TT_ROW_BLOCK), masses.values,
                                      out.row_scales.values,
                                      packed(kernels, column_scales, arena).values, sums.values});
    unpack_into(kernels, product, out.product);
    unpack_into(kernels, weights, out.weights);
    unpack_into(kernels, sums, out.column_sums);
    return out;
}

static void assert_same_matrix(tt_matrix actual, tt_matrix expected, double share, double least) {
    for (size_t i = 0; i < expected.rows * expected.columns; i++)
        assert_near(actual.values[i], expected.values[i],
                    share * fmax(fabs(expected.values[i]), least));
}

static void assert_matches_plain(const tt_kernels *kernels) {
    const bool is_single = kernels->entry_size < sizeof(double);
    const double share = is_single ? 1e-5 : 1e-12;
    for (uint64_t seed = 0; seed < 200; seed++) {
        tt_arena arena = {0};
        const outputs actual = run_kernels(kernels, kernels, seed, &arena);
        const outputs expected = run_kernels(&tt_plain_kernels, kernels, seed, &arena);
        assert_same_matrix(actual.product, expected.product, share, 0);
        assert_same_matrix(actual.weights, expected.weights, share, 0);
        assert_same_matrix(actual.peaks, expected.peaks, share, is_single ? 1 : 0);
        assert_same_matrix(actual.row_scales, expected.row_scales, share, 0);
        assert_same_matrix(actual.column_sums, expected.column_sums, share, 0);
        tt_release(arena);
    }
}

static void assert_level_matches_plain(topotip_cpu level) {
    if (tt_select_kernels(level) == tt_select_kernels(level - 1))
        skip(); /* this CPU lacks it */
    assert_matches_plain(tt_select_kernels(level));
    assert_matches_plain(tt_select_kernels(level)->single);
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
