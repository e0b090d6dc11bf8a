/* LAPACK is column-major, so it sees each of our matrices as its transpose. The calls below allow
 * for that, where LAPACKE's row-major interface would copy. */
#include "base/linalg.h"

#include <cblas.h>
#include <lapacke.h>
#include <limits.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"

/* OpenBLAS's OpenMP build stays serial when omp_get_max_threads() is 1. That value belongs to the
 * calling thread, unlike OpenBLAS's own thread setting, which the host program shares. */
static int enter_serial(void) {
    const int threads = omp_get_max_threads();
    omp_set_num_threads(1);
    return threads;
}

static void leave_serial(int threads) {
    omp_set_num_threads(threads);
}

static topotip_status status_of(lapack_int info) {
    if (info == LAPACK_WORK_MEMORY_ERROR)
        return TOPOTIP_NO_MEMORY;
    return info == 0 ? TOPOTIP_OK : TOPOTIP_NUMERICAL;
}

/* LAPACK sizes its workspace in an int, and where that overflows its query still succeeds. These
 * are the sizes that dsyevd and dgesdd document. */
bool tt_can_find_eigenvectors(size_t order) {
    const double n = (double)order;
    return 2 * n * n + 6 * n + 1 <= INT_MAX;
}

bool tt_can_decompose(size_t rows, size_t columns) {
    const double n = (double)tt_min(rows, columns);
    return tt_max(rows, columns) <= INT_MAX && 4 * n * n + 7 * n <= INT_MAX;
}

void tt_centre_by_mass(tt_matrix matrix, const double *masses, double *means) {
    for (size_t k = 0; k < matrix.columns; k++) {
        /* Measured from the first row, so that a constant column becomes exactly 0. */
        const double origin = matrix.values[k];
        double shift = 0;
        for (size_t i = 0; i < matrix.rows; i++)
            shift += (masses ? masses[i] : 1) * (tt_row(matrix, i)[k] - origin);
        if (!masses)
            shift /= (double)matrix.rows;
        for (size_t i = 0; i < matrix.rows; i++)
            tt_row(matrix, i)[k] = (tt_row(matrix, i)[k] - origin) - shift;
        if (means)
            means[k] = origin + shift;
    }
}

/* product = factor a b + kept product. BLAS rejects the strides of empty matrices. */
static void multiply(double factor, tt_matrix a, tt_matrix b, double kept, tt_matrix product) {
    if (product.rows == 0 || product.columns == 0 || a.columns == 0)
        return;
    const int threads = enter_serial();
    cblas_dgemm(CblasRowMajor, a.transposed ? CblasTrans : CblasNoTrans,
                b.transposed ? CblasTrans : CblasNoTrans, (int)product.rows, (int)product.columns,
                (int)a.columns, factor, a.values, (int)a.stride, b.values, (int)b.stride, kept,
                product.values, (int)product.stride);
    leave_serial(threads);
}

void tt_product(double factor, tt_matrix a, tt_matrix b, tt_matrix product) {
    for (size_t i = 0; a.columns == 0 && i < product.rows; i++)
        memset(tt_row(product, i), 0, product.columns * sizeof(double));
    multiply(factor, a, b, 0, product);
}

void tt_add_product(tt_matrix a, tt_matrix b, tt_matrix sum) {
    multiply(1, a, b, 1, sum);
}

/* The LQ factors of the transpose are the QR factors of the matrix. */
topotip_status tt_orthonormalise(tt_matrix matrix) {
    const int rows = (int)matrix.rows, columns = (int)matrix.columns, stride = (int)matrix.stride;
    double *reflectors = calloc(matrix.columns, sizeof *reflectors);
    if (!reflectors)
        return TOPOTIP_NO_MEMORY;
    const int threads = enter_serial();
    lapack_int info =
        LAPACKE_dgelqf(LAPACK_COL_MAJOR, columns, rows, matrix.values, stride, reflectors);
    if (info == 0)
        info = LAPACKE_dorglq(LAPACK_COL_MAJOR, columns, rows, columns, matrix.values, stride,
                              reflectors);
    leave_serial(threads);
    free(reflectors);
    return status_of(info);
}

topotip_status tt_eigen(tt_matrix symmetric, bool vectors, double *eigenvalues) {
    if (symmetric.rows == 0)
        return TOPOTIP_OK;
    const int threads = enter_serial();
    const lapack_int info =
        LAPACKE_dsyevd(LAPACK_COL_MAJOR, vectors ? 'V' : 'N', 'L', (int)symmetric.rows,
                       symmetric.values, (int)symmetric.stride, eigenvalues);
    leave_serial(threads);
    return status_of(info);
}

topotip_status tt_svd(tt_matrix matrix, tt_matrix left, double *singular, tt_matrix right) {
    const int threads = enter_serial();
    const lapack_int info =
        LAPACKE_dgesdd(LAPACK_COL_MAJOR, 'S', (int)matrix.columns, (int)matrix.rows, matrix.values,
                       (int)matrix.stride, singular, right.values, (int)right.stride, left.values,
                       (int)left.stride);
    leave_serial(threads);
    return status_of(info);
}

bool tt_solve_positive(tt_matrix symmetric, double *vector) {
    const int order = (int)symmetric.rows;
    const int threads = enter_serial();
    const lapack_int info = LAPACKE_dposv_work(LAPACK_COL_MAJOR, 'L', order, 1, symmetric.values,
                                               (int)symmetric.stride, vector, order);
    leave_serial(threads);
    return info == 0;
}
