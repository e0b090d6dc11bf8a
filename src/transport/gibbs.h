/* The Gibbs kernel of the point plan, exp(loadings features^T + potentials), and the passes over
 * it. A large one is shared among threads in fixed bands of rows, so that the result is the same
 * for any number of threads. A still larger one is not stored: each pass recomputes it, a strip at
 * a time. */
#ifndef TT_GIBBS_H
#define TT_GIBBS_H

#include "kernels/kernels.h"

typedef struct tt_gibbs {
    /* The caller writes these. */
    tt_matrix loadings;        /* rows x width */
    double *potentials;        /* per column */
    double *column_scales;     /* per column */
    tt_matrix scaled_features; /* columns x width, for TT_PROJECT */

    double *peaks;        /* per row, the logarithm that was taken out to make its largest 1 */
    double *row_scales;   /* after TT_SCALE, those that give the rows their masses */
    tt_matrix sums;       /* column sums per band. After TT_SCALE, the first row is their total */
    tt_matrix projection; /* after TT_PROJECT, the kernel x scaled_features */

    const tt_kernels *kernels;
    const topotip_settings *settings;
    const double *row_masses;
    tt_matrix features_transposed, entries;
    size_t threads;
    bool stored;
} tt_gibbs;

/* `features` are columns x width. The potentials start far below 0. */
topotip_status tt_gibbs_init(tt_gibbs *gibbs, size_t rows, const double *row_masses,
                             tt_matrix features, const topotip_settings *settings, tt_arena *arena);

/* What a pass does, as flags. TT_FILL is needed once the loadings or the potentials change. */
enum { TT_FILL = 1, TT_SCALE = 2, TT_PROJECT = 4 };
void tt_gibbs_pass(const tt_gibbs *gibbs, int work);

/* A row, which lasts until the next call. Ask for them in order from 0. */
const double *tt_gibbs_row(const tt_gibbs *gibbs, size_t row);

#endif
