/* The Gibbs kernel of the point plan, exp(loadings features^T + potentials), and the passes over
 * it. A large one is shared among threads in fixed bands of rows, so that the result is the same
 * for any number of threads. A still larger one is not stored: each pass recomputes it, a strip at
 * a time. */
#ifndef TT_GIBBS_H
#define TT_GIBBS_H

#include "kernels/kernels.h"

typedef struct tt_gibbs {
    /* The caller writes these. */
    tt_matrix loadings;    /* rows x width */
    double *potentials;    /* per column */
    double *column_scales; /* per column */

    double *peaks;        /* per row, the logarithm that was taken out to make its largest 1 */
    double *row_scales;   /* after TT_SCALE, those that give the rows their masses */
    double *sums;         /* after TT_SCALE, of the columns, with those scales of the rows */
    tt_matrix projection; /* after TT_PROJECT, the kernel with both scales x features */

    const tt_kernels *kernels;
    const topotip_settings *settings;
    const double *row_masses;
    tt_matrix features; /* columns x width, borrowed */
    /* In the kernels' precision, and padded for them. The sums have a row per band. */
    struct {
        tt_block loadings, features_transposed, scaled_features, projection;
        tt_block potentials, column_scales, sums, entries;
    } packed;
    double *workspace; /* a value per column and per feature */
    size_t threads;
    bool stored;
} tt_gibbs;

/* How a kernel is held. */
typedef struct tt_gibbs_form {
    bool is_single;         /* in precision, if the CPU's kernels have that */
    double room;            /* the most bytes that it is stored in, if it is past tt_stores_plan */
    const tt_gibbs *lender; /* NULL, or one as large and as precise, whose entries are idle */
} tt_gibbs_form;

topotip_status tt_gibbs_init(tt_gibbs *gibbs, size_t rows, const double *row_masses,
                             tt_matrix features, tt_gibbs_form form,
                             const topotip_settings *settings, tt_arena *arena);

static inline bool tt_is_single(const tt_gibbs *gibbs) {
    return gibbs->kernels->entry_size < sizeof(double);
}

/* What a pass does, as flags. TT_FILL is needed once the loadings or the potentials change. */
enum { TT_FILL = 1, TT_SCALE = 2, TT_PROJECT = 4 };
void tt_gibbs_pass(const tt_gibbs *gibbs, int work);

/* Writes a row. Ask for them in order from 0. */
void tt_gibbs_row(const tt_gibbs *gibbs, size_t row, double *entries);

#endif
