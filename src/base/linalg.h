/* Every call to BLAS and LAPACK, each held to the calling thread so that its bits never vary. */
#ifndef TT_LINALG_H
#define TT_LINALG_H

#include <stdbool.h>
#include <stddef.h>

#include "base/arena.h"
#include "topotip/status.h"

/* A row-major view. */
typedef struct tt_matrix {
    double *values;
    size_t rows, columns;
    size_t stride;   /* from one stored row to the next */
    bool transposed; /* only tt_entry and tt_product read transposed views */
} tt_matrix;

static inline tt_matrix tt_view(double *values, size_t rows, size_t columns) {
    return (tt_matrix){values, rows, columns, columns, false};
}

/* Zeros. Check arena->failed before use. */
static inline tt_matrix tt_new_matrix(tt_arena *arena, size_t rows, size_t columns) {
    return tt_view(TT_NEW(arena, double, rows *columns), rows, columns);
}

static inline double *tt_row(tt_matrix matrix, size_t row) {
    return matrix.values + row * matrix.stride;
}

static inline double tt_entry(tt_matrix matrix, size_t row, size_t column) {
    return matrix.transposed ? tt_row(matrix, column)[row] : tt_row(matrix, row)[column];
}

static inline tt_matrix tt_columns(tt_matrix matrix, size_t first, size_t count) {
    return (tt_matrix){matrix.values + first, matrix.rows, count, matrix.stride, false};
}

static inline tt_matrix tt_rows(tt_matrix matrix, size_t first, size_t count) {
    return (tt_matrix){tt_row(matrix, first), count, matrix.columns, matrix.stride, false};
}

static inline tt_matrix tt_transposed(tt_matrix matrix) {
    return (tt_matrix){matrix.values, matrix.columns, matrix.rows, matrix.stride,
                       !matrix.transposed};
}

/* Subtracts each column's mean, and writes the means unless `means` is NULL. The rows' masses have
 * a sum of 1, or are NULL for equal ones. */
void tt_centre_by_mass(tt_matrix matrix, const double *masses, double *means);

static inline void tt_centre_columns(tt_matrix matrix, double *means) {
    tt_centre_by_mass(matrix, NULL, means);
}

/* product = factor a b. Any size may be 0. */
void tt_product(double factor, tt_matrix a, tt_matrix b, tt_matrix product);

/* sum += a b. */
void tt_add_product(tt_matrix a, tt_matrix b, tt_matrix sum);

/* Replaces the columns, no more than the rows, by orthonormal ones that span them. */
topotip_status tt_orthonormalise(tt_matrix matrix);

/* Whether LAPACK's 32-bit sizes allow tt_eigen with vectors, and tt_svd. A caller whose sizes have
 * no lower limit must ask. */
bool tt_can_find_eigenvectors(size_t order);
bool tt_can_decompose(size_t rows, size_t columns);

/* Writes the ascending eigenvalues of a symmetric matrix. Its rows become the eigenvectors if
 * `vectors`, and are lost otherwise. */
topotip_status tt_eigen(tt_matrix symmetric, bool vectors, double *eigenvalues);

/* The thin decomposition matrix = left diag(singular) right, largest first. Overwrites `matrix`. */
topotip_status tt_svd(tt_matrix matrix, tt_matrix left, double *singular, tt_matrix right);

/* Replaces `vector` by the solution, overwriting the matrix, of which it reads the upper triangle.
 * False if the matrix is not positive definite. */
bool tt_solve_positive(tt_matrix symmetric, double *vector);

#endif
