/* The kernels in plain C: the fallback for any CPU, and the reference for testing the
 * vector ones. */
#include "kernels/kernels.h"

#include <math.h>
#include <string.h>

#include "base/numbers.h"

static void multiply(tt_matrix a, tt_matrix b, tt_matrix product) {
    for (size_t i = 0; i < product.rows; i++) {
        double *restrict sums = tt_row(product, i);
        memset(sums, 0, product.columns * sizeof *sums);
        for (size_t k = 0; k < a.columns; k++) {
            const double factor = tt_row(a, i)[k], *terms = tt_row(b, k);
            for (size_t j = 0; j < product.columns; j++)
                sums[j] += factor * terms[j];
        }
    }
}

static void exponentiate(tt_matrix scores, const double *offsets, double *peaks) {
    for (size_t i = 0; i < scores.rows; i++) {
        double *row = tt_row(scores, i), peak = -INFINITY;
        for (size_t j = 0; j < scores.columns; j++) {
            row[j] += offsets[j];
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
        const double *row = tt_row(scaling->weights, i);
        const double scale = scaling->row_masses[i] / tt_dot(row, scaling->column_scales, columns);
        scaling->row_scales[i] = scale;
        for (size_t j = 0; j < columns; j++)
            scaling->column_sums[j] += scale * row[j];
    }
}

const tt_kernels tt_plain_kernels = {"plain", multiply, exponentiate, scale_rows};
