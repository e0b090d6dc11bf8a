/* The loops that touch every entry of a transport plan, behind one table chosen at run time.
 *
 * Row counts are multiples of TT_ROW_BLOCK, column counts and strides are multiples of
 * TT_COLUMN_BLOCK, and rows are aligned as tt_allocate aligns them, except where noted. */
#ifndef TT_KERNELS_H
#define TT_KERNELS_H

#include "base/linalg.h"
#include "topotip/settings.h"

enum { TT_ROW_BLOCK = 4, TT_COLUMN_BLOCK = 8 };

/* Exponents are clamped to at least this, so that the plan has no subnormal numbers, which are
 * slow. */
#define TT_MIN_EXPONENT (-300.0)

/* The plan diag(row_scales) weights diag(column_scales), part-way to its marginals. */
typedef struct tt_scaling {
    tt_matrix weights;
    size_t rows; /* before padding */
    const double *row_masses;
    double *row_scales; /* 0 in the padding */
    double *column_scales;
    double *column_sums; /* of diag(row_scales) weights */
} tt_scaling;

typedef struct tt_kernels {
    const char *name;

    /* product = a b. The rows of `a` may have any length and alignment. */
    void (*multiply)(tt_matrix a, tt_matrix b, tt_matrix product);

    /* Adds `offsets` to every row, and replaces each entry by exp(entry - the row's peak). */
    void (*exponentiate)(tt_matrix scores, const double *offsets, double *peaks);

    /* Half a Sinkhorn step and the sums for the other half, in one pass over the weights: rescales
     * the rows to their mass, then adds to column_sums. */
    void (*scale_rows)(const tt_scaling *scaling);
} tt_kernels;

/* The widest kernels that this CPU runs, up to `widest`. */
const tt_kernels *tt_select_kernels(topotip_cpu widest);

extern const tt_kernels tt_plain_kernels, tt_avx2_kernels, tt_avx512_kernels, tt_neon_kernels;

#endif
