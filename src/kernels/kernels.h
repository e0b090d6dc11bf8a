/* The loops that touch every entry of a transport plan, behind one table chosen at run time. A
 * table works in one precision, on blocks of its own entries.
 *
 * Row counts are multiples of TT_ROW_BLOCK, column counts and strides are multiples of the table's
 * column_block, and rows are aligned as tt_allocate aligns them, except where noted. */
#ifndef TT_KERNELS_H
#define TT_KERNELS_H

#include "base/linalg.h"
#include "topotip/settings.h"

/* The column block of every table in double precision. */
enum { TT_ROW_BLOCK = 4, TT_COLUMN_BLOCK = 8 };

/* Exponents are clamped to at least these, so that the plan has no subnormal numbers, which are
 * slow. */
#define TT_MIN_EXPONENT (-300.0)
#define TT_MIN_SINGLE_EXPONENT (-60.0)

/* A row-major view of doubles or of floats. */
typedef struct tt_block {
    void *values;
    size_t rows, columns, stride;
} tt_block;

static inline tt_block tt_block_of(tt_matrix matrix) {
    return (tt_block){matrix.values, matrix.rows, matrix.columns, matrix.stride};
}

/* The plan diag(row_scales) weights diag(column_scales), part-way to its marginals. */
typedef struct tt_scaling {
    tt_block weights;
    size_t rows; /* before padding */
    const double *row_masses;
    double *row_scales;        /* 0 in the padding */
    const void *column_scales; /* entries */
    void *column_sums;         /* entries, of diag(row_scales) weights */
} tt_scaling;

typedef struct tt_kernels {
    const char *name;
    size_t entry_size, column_block;
    const struct tt_kernels *single; /* the same in single precision, or NULL */

    /* Between doubles and entries, of any number and alignment. */
    void (*pack)(const double *values, size_t count, void *entries);
    void (*unpack)(const void *entries, size_t count, double *values);

    /* product = a b. The rows of `a` may have any length and alignment. */
    void (*multiply)(tt_block a, tt_block b, tt_block product);

    /* Adds `offsets`, which are entries, to every row, and replaces each entry by exp(entry - the
     * row's peak). */
    void (*exponentiate)(tt_block scores, const void *offsets, double *peaks);

    /* Half a Sinkhorn step and the sums for the other half, in one pass over the weights: rescales
     * the rows to their mass, then adds to column_sums. */
    void (*scale_rows)(const tt_scaling *scaling);
} tt_kernels;

/* The widest kernels that this CPU runs, up to `widest`, in double precision. */
const tt_kernels *tt_select_kernels(topotip_cpu widest);

extern const tt_kernels tt_plain_kernels, tt_avx2_kernels, tt_avx512_kernels, tt_neon_kernels;
extern const tt_kernels tt_avx2_singles, tt_avx512_singles, tt_neon_singles;

#endif
