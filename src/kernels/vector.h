/* The vector kernels, for any width and precision. A file defines VECTOR_BYTES, and perhaps
 * SINGLE_PRECISION, includes this, and is compiled for its instruction set. The compiler's own
 * vector types stand in for intrinsics, so that the tests can run every width on every CPU. */
#include "kernels/kernels.h"

#include <math.h>
#include <stdint.h>

#define INLINE static inline __attribute__((always_inline))

#ifdef SINGLE_PRECISION
typedef float real;
typedef uint32_t real_bits;
#define FRACTION_BITS 23
#define MIN_EXPONENT ((real)TT_MIN_SINGLE_EXPONENT)
#else
typedef double real;
typedef uint64_t real_bits;
#define FRACTION_BITS 52
#define MIN_EXPONENT TT_MIN_EXPONENT
#endif

#define OVER(number) ((real)(1.0 / (number)))

typedef real vector __attribute__((vector_size(VECTOR_BYTES), may_alias));
typedef real_bits vector_bits __attribute__((vector_size(VECTOR_BYTES)));

enum { LANES = VECTOR_BYTES / sizeof(real) };

INLINE real *row_of(tt_block block, size_t row) {
    return (real *)block.values + row * block.stride;
}

/* A tile of TT_ROW_BLOCK x TILE_VECTORS sums, and its operands, fill AVX2's sixteen registers. */
enum { TILE_VECTORS = 3 };

/* Rows of the right factor taken at a time, so that a tile's columns of them stay in cache. */
enum { DEPTH = 256 };

/* A scalar operand is copied to every lane, and subtracting 0 changes no bit of it. */
INLINE vector broadcast(real value) {
    return value - (vector){0};
}

INLINE vector larger(vector a, vector b) {
    const vector_bits a_wins = (vector_bits)(a > b);
    return (vector)(((vector_bits)a & a_wins) | ((vector_bits)b & ~a_wins));
}

INLINE real sum_of_lanes(vector v) {
    real sum = v[0];
    for (int lane = 1; lane < LANES; lane++)
        sum += v[lane];
    return sum;
}

/* exp(x) for x in [MIN_EXPONENT, 0], as 2^k exp(r) with |r| <= ln(2)/2. It is good to a relative
 * 1e-12 in double precision, and to about the rounding of x in single. */
INLINE vector exponential(vector x) {
    /* Adding it leaves the nearest integer in the lowest bits. */
    const real rounder = (real)(1.5 * (double)(UINT64_C(1) << FRACTION_BITS));
    const vector shifted = x * (real)0x1.71547652b82fep0 + rounder;
    const vector r = x - (shifted - rounder) * (real)0x1.62e42fefa39efp-1;
    /* Taylor's series, summed in pairs to shorten the chain of dependent steps. */
    const vector r2 = r * r, r4 = r2 * r2;
    const vector low = (1 + r) + r2 * (OVER(2) + r * OVER(6));
    vector rest = (OVER(24) + r * OVER(120)) + r2 * (OVER(720) + r * OVER(5040));
    if (sizeof(real) == sizeof(double))
        rest += r4 * ((OVER(40320) + r * OVER(362880)) + r2 * OVER(3628800));
    return (vector)((vector_bits)(low + r4 * rest) + ((vector_bits)shifted << FRACTION_BITS));
}

static void pack(const double *values, size_t count, void *entries) {
    for (size_t i = 0; i < count; i++)
        ((real *)entries)[i] = (real)values[i];
}

static void unpack(const void *entries, size_t count, double *values) {
    for (size_t i = 0; i < count; i++)
        values[i] = ((const real *)entries)[i];
}

INLINE void multiply_tile(tt_block a, tt_block b, tt_block product, size_t row, size_t column,
                          size_t first, int width) {
    vector sums[TT_ROW_BLOCK][TILE_VECTORS] = {0};
    const size_t end = a.columns - first < DEPTH ? a.columns : first + DEPTH;
    for (size_t k = first; k < end; k++) {
        const vector *terms = (const vector *)(row_of(b, k) + column);
        for (size_t i = 0; i < TT_ROW_BLOCK; i++) {
            const vector factor = broadcast(row_of(a, row + i)[k]);
            for (int j = 0; j < width; j++)
                sums[i][j] += factor * terms[j];
        }
    }
    for (size_t i = 0; i < TT_ROW_BLOCK; i++)
        for (int j = 0; j < width; j++) {
            vector *sum = (vector *)(row_of(product, row + i) + column) + j;
            if (first > 0)
                sums[i][j] += *sum;
            *sum = sums[i][j];
        }
}

/* The next tile's width in vectors. Four go as 2 + 2, since a tile of width 1 is slow. */
INLINE size_t tile_width(size_t vectors_left) {
    if (vectors_left == 4)
        return 2;
    return vectors_left < TILE_VECTORS ? vectors_left : TILE_VECTORS;
}

/* The part of the product from DEPTH rows of `b`, starting at `first`. */
INLINE void multiply_layer(tt_block a, tt_block b, tt_block product, size_t first) {
    size_t column = 0;
    while (column < product.columns) {
        const size_t width = tile_width((product.columns - column) / LANES);
        for (size_t row = 0; row < product.rows; row += TT_ROW_BLOCK) {
            /* A constant width lets each tile live in registers. */
            if (width == 3)
                multiply_tile(a, b, product, row, column, first, 3);
            else if (width == 2)
                multiply_tile(a, b, product, row, column, first, 2);
            else
                multiply_tile(a, b, product, row, column, first, 1);
        }
        column += width * LANES;
    }
}

static void multiply(tt_block a, tt_block b, tt_block product) {
    multiply_layer(a, b, product, 0);
    for (size_t first = DEPTH; first < a.columns; first += DEPTH)
        multiply_layer(a, b, product, first);
}

static void exponentiate_block(tt_block scores, size_t first, const vector *offsets,
                               double *peaks) {
    const size_t count = scores.columns / LANES;
    vector highest[TT_ROW_BLOCK];
    for (size_t i = 0; i < TT_ROW_BLOCK; i++)
        highest[i] = broadcast(-INFINITY);
    for (size_t j = 0; j < count; j++)
        for (size_t i = 0; i < TT_ROW_BLOCK; i++)
            highest[i] = larger(((vector *)row_of(scores, first + i))[j] + offsets[j], highest[i]);
    for (size_t i = 0; i < TT_ROW_BLOCK; i++) {
        real peak = highest[i][0];
        for (int lane = 1; lane < LANES; lane++)
            peak = highest[i][lane] > peak ? highest[i][lane] : peak;
        peaks[first + i] = peak;
        vector *row = (vector *)row_of(scores, first + i);
#pragma GCC unroll 2
        for (size_t j = 0; j < count; j++)
            row[j] = exponential(larger(row[j] + offsets[j] - peak, broadcast(MIN_EXPONENT)));
    }
}

static void exponentiate(tt_block scores, const void *offsets, double *peaks) {
    for (size_t first = 0; first < scores.rows; first += TT_ROW_BLOCK)
        exponentiate_block(scores, first, (const vector *)offsets, peaks);
}

/* The block's rows are still in the first-level cache when the column sums read them again. */
static void scale_block(const tt_scaling *scaling, size_t first) {
    const size_t count = scaling->weights.columns / LANES;
    const vector *column_scales = (const vector *)scaling->column_scales, *rows[TT_ROW_BLOCK];
    vector sums[TT_ROW_BLOCK] = {0}, scales[TT_ROW_BLOCK];
    for (size_t i = 0; i < TT_ROW_BLOCK; i++)
        rows[i] = (const vector *)row_of(scaling->weights, first + i);
    for (size_t j = 0; j < count; j++)
        for (size_t i = 0; i < TT_ROW_BLOCK; i++)
            sums[i] += rows[i][j] * column_scales[j];
    for (size_t i = 0; i < TT_ROW_BLOCK; i++) {
        double *scale = &scaling->row_scales[first + i];
        if (first + i < scaling->rows)
            *scale = scaling->row_masses[first + i] / sum_of_lanes(sums[i]);
        scales[i] = broadcast((real)*scale);
    }
    vector *column_sums = (vector *)scaling->column_sums;
    for (size_t j = 0; j < count; j++) {
        vector sum = column_sums[j];
        for (size_t i = 0; i < TT_ROW_BLOCK; i++)
            sum += scales[i] * rows[i][j];
        column_sums[j] = sum;
    }
}

static void scale_rows(const tt_scaling *scaling) {
    for (size_t first = 0; first < scaling->weights.rows; first += TT_ROW_BLOCK)
        scale_block(scaling, first);
}

#define VECTOR_KERNELS(table_name, single_table)                                                   \
    {                                                                                              \
        .name = (table_name), .entry_size = sizeof(real),                                          \
        .column_block = (int)LANES > TT_COLUMN_BLOCK ? LANES : TT_COLUMN_BLOCK,                    \
        .single = (single_table), .pack = pack, .unpack = unpack, .multiply = multiply,            \
        .exponentiate = exponentiate, .scale_rows = scale_rows                                     \
    }
