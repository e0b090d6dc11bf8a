/* The vector kernels, for any width. A file defines LANES, includes this, and is compiled for its
 * instruction set. The compiler's own vector types stand in for intrinsics, so that the tests can
 * run every width on every CPU. */
#include "kernels/kernels.h"

#include <math.h>

#define INLINE static inline __attribute__((always_inline))

typedef double vector __attribute__((vector_size(LANES * sizeof(double)), may_alias));
typedef uint64_t vector_bits __attribute__((vector_size(LANES * sizeof(double))));

/* A tile of TT_ROW_BLOCK x TILE_VECTORS sums, and its operands, fill AVX2's sixteen registers. */
enum { TILE_VECTORS = 3 };

/* Rows of the right factor taken at a time, so that a tile's columns of them stay in cache. */
enum { DEPTH = 256 };

/* A scalar operand is copied to every lane, and subtracting 0 changes no bit of it. */
INLINE vector broadcast(double value) {
    return value - (vector){0};
}

INLINE vector larger(vector a, vector b) {
    const vector_bits a_wins = (vector_bits)(a > b);
    return (vector)(((vector_bits)a & a_wins) | ((vector_bits)b & ~a_wins));
}

INLINE double sum_of_lanes(vector v) {
    double sum = v[0];
    for (int lane = 1; lane < LANES; lane++)
        sum += v[lane];
    return sum;
}

/* exp(x) for x in [TT_MIN_EXPONENT, 0], to a relative 1e-12: 2^k exp(r), with |r| <= ln(2)/2. */
INLINE vector exponential(vector x) {
    const double rounder = 0x1.8p52; /* adding it leaves the nearest integer in the lowest bits */
    const vector shifted = x * 0x1.71547652b82fep0 + rounder;
    const vector r = x - (shifted - rounder) * 0x1.62e42fefa39efp-1;
    /* Taylor's series, summed in pairs to shorten the chain of dependent steps. */
    const vector r2 = r * r, r4 = r2 * r2;
    const vector low = (1 + r) + r2 * (1.0 / 2 + r * (1.0 / 6));
    const vector middle = (1.0 / 24 + r * (1.0 / 120)) + r2 * (1.0 / 720 + r * (1.0 / 5040));
    const vector high = (1.0 / 40320 + r * (1.0 / 362880)) + r2 * (1.0 / 3628800);
    const vector series = low + r4 * (middle + r4 * high);
    return (vector)((vector_bits)series + ((vector_bits)shifted << 52));
}

INLINE void multiply_tile(tt_matrix a, tt_matrix b, tt_matrix product, size_t row, size_t column,
                          size_t first, int width) {
    vector sums[TT_ROW_BLOCK][TILE_VECTORS] = {0};
    const size_t end = a.columns - first < DEPTH ? a.columns : first + DEPTH;
    for (size_t k = first; k < end; k++) {
        const vector *terms = (const vector *)(tt_row(b, k) + column);
        for (size_t i = 0; i < TT_ROW_BLOCK; i++) {
            const vector factor = broadcast(tt_row(a, row + i)[k]);
            for (int j = 0; j < width; j++)
                sums[i][j] += factor * terms[j];
        }
    }
    for (size_t i = 0; i < TT_ROW_BLOCK; i++)
        for (int j = 0; j < width; j++) {
            vector *sum = (vector *)(tt_row(product, row + i) + column) + j;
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
INLINE void multiply_layer(tt_matrix a, tt_matrix b, tt_matrix product, size_t first) {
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

static void multiply(tt_matrix a, tt_matrix b, tt_matrix product) {
    multiply_layer(a, b, product, 0);
    for (size_t first = DEPTH; first < a.columns; first += DEPTH)
        multiply_layer(a, b, product, first);
}

static void exponentiate_block(tt_matrix scores, size_t first, const vector *offsets,
                               double *peaks) {
    const size_t count = scores.columns / LANES;
    vector highest[TT_ROW_BLOCK];
    for (size_t i = 0; i < TT_ROW_BLOCK; i++)
        highest[i] = broadcast(-INFINITY);
    for (size_t j = 0; j < count; j++)
        for (size_t i = 0; i < TT_ROW_BLOCK; i++)
            highest[i] = larger(((vector *)tt_row(scores, first + i))[j] + offsets[j], highest[i]);
    for (size_t i = 0; i < TT_ROW_BLOCK; i++) {
        double peak = highest[i][0];
        for (int lane = 1; lane < LANES; lane++)
            peak = highest[i][lane] > peak ? highest[i][lane] : peak;
        peaks[first + i] = peak;
        vector *row = (vector *)tt_row(scores, first + i);
#pragma GCC unroll 2
        for (size_t j = 0; j < count; j++)
            row[j] = exponential(larger(row[j] + offsets[j] - peak, broadcast(TT_MIN_EXPONENT)));
    }
}

static void exponentiate(tt_matrix scores, const double *offsets, double *peaks) {
    for (size_t first = 0; first < scores.rows; first += TT_ROW_BLOCK)
        exponentiate_block(scores, first, (const vector *)offsets, peaks);
}

/* The block's rows are still in the first-level cache when the column sums read them again. */
static void scale_block(const tt_scaling *scaling, size_t first) {
    const size_t count = scaling->weights.columns / LANES;
    const vector *column_scales = (const vector *)scaling->column_scales, *rows[TT_ROW_BLOCK];
    vector sums[TT_ROW_BLOCK] = {0}, scales[TT_ROW_BLOCK];
    for (size_t i = 0; i < TT_ROW_BLOCK; i++)
        rows[i] = (const vector *)tt_row(scaling->weights, first + i);
    for (size_t j = 0; j < count; j++)
        for (size_t i = 0; i < TT_ROW_BLOCK; i++)
            sums[i] += rows[i][j] * column_scales[j];
    for (size_t i = 0; i < TT_ROW_BLOCK; i++) {
        double *scale = &scaling->row_scales[first + i];
        if (first + i < scaling->rows)
            *scale = scaling->row_masses[first + i] / sum_of_lanes(sums[i]);
        scales[i] = broadcast(*scale);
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
