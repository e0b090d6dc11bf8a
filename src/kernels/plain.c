/* The kernels in plain C: the fallback for any CPU, and the reference for testing the
 * vector ones. */
#include "kernels/kernels.h"

#include <math.h>
#include <string.h>

#include "base/numbers.h"

static double *row_of(tt_block block, size_t row) {
    return (double *)block.values + row * block.stride;
}

static void pack(const double *values, size_t count, void *entries) {
    memcpy(entries, values, count * sizeof *values);
}

static void unpack(const void *entries, size_t count, double *values) {
    memcpy(values, entries, count * sizeof *values);
}

static void multiply(tt_block a, tt_block b, tt_block product) {
    for (size_t i = 0; i < product.rows; i++) {
        double *restrict sums = row_of(product, i);
        memset(sums, 0, product.columns * sizeof *sums);
        for (size_t k = 0; k < a.columns; k++) {
            const double factor = row_of(a, i)[k], *terms = row_of(b, k);
            for (size_t j = 0; j < product.columns; j++)
                sums[j] += factor * terms[j];
        }
    }
}

static void exponentiate(tt_block scores, const void *offsets, double *peaks) {
    for (size_t i = 0; i < scores.rows; i++) {
        double *row = row_of(scores, i), peak = -INFINITY;
        for (size_t j = 0; j < scores.columns; j++) {
            row[j] += ((const double *)offsets)[j];
            peak = row[j] > peak ? row[j] : peak;
        }
        for (size_t j = 0; j < scores.columns; j++)
            row[j] = exp(row[j] - peak > TT_MIN_EXPONENT ? row[j] - peak : TT_MIN_EXPONENT);
        peaks[i] = peak;
    }
}

static void scale_rows(const tt_scaling *scaling) {
    const size_t columns = scaling->weights.columns;
    for (size_t i = 0; i < scaling->rows; i++) {
        const double *row = row_of(scaling->weights, i);
        const double scale = scaling->row_masses[i] / tt_dot(row, scaling->column_scales, columns);
        scaling->row_scales[i] = scale;
        for (size_t j = 0; j < columns; j++)
            ((double *)scaling->column_sums)[j] += scale * row[j];
    }
}

const tt_kernels tt_plain_kernels = {.name = "plain",
                                     .entry_size = sizeof(double),
                                     .column_block = TT_COLUMN_BLOCK,
                                     .pack = pack,
                                     .unpack = unpack,
                                     .multiply = multiply,
                                     .exponentiate = exponentiate,
                                     .scale_rows = scale_rows};
