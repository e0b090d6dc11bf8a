/* The point coupling for a fixed cost: entropic transport by Sinkhorn's steps, with their
 * slow directions corrected by L-BFGS. The curvature learnt in one balance serves the next, since
 * the cost changes little between them. */
#ifndef TT_POINT_PLAN_H
#define TT_POINT_PLAN_H

#include "kernels/kernels.h"
#include "transport/features.h"
#include "transport/secants.h"

/* The coupling is exp(loadings features^T), with rows and columns scaled to their masses. */
typedef struct tt_point_plan {
    tt_matrix loadings;   /* rows x width; the caller writes it before each balance */
    double *potentials;   /* per column, the logarithm of its scale: the next balance starts here */
    tt_matrix projection; /* rows x width: coupling x features, after a balance */
    double marginal_error;
    double divergence; /* KL(coupling | product), with an error of second order in the marginals' */

    const tt_kernels *kernels;
    tt_matrix features; /* columns x width, borrowed */
    const double *column_masses;
    tt_matrix features_transposed, scaled_features;
    tt_scaling scaling;
    double *peaks;
    double mass_entropy; /* of the rows, plus that of the columns */
    double dual;         /* the dual objective, less a constant of the weights */
    /* Per column: its scale's logarithm, Sinkhorn's step in that, and the last change of each. */
    double *shifts, *residuals, *step, *change;
    tt_secants secants;
} tt_point_plan;

topotip_status tt_point_plan_init(tt_point_plan *plan, const tt_features *left,
                                  const tt_features *right, topotip_cpu cpu, tt_arena *arena);

/* The rows always end exact. Scaling stops once the columns' summed error is within `tolerance`, or
 * `max_sweeps` are spent. */
typedef struct tt_effort {
    double tolerance;
    size_t max_sweeps;
} tt_effort;

void tt_point_plan_balance(tt_point_plan *plan, tt_effort effort);

static inline double tt_point_mass(const tt_point_plan *plan, size_t row, size_t column) {
    const tt_scaling *s = &plan->scaling;
    return s->row_scales[row] * tt_row(s->weights, row)[column] * s->column_scales[column];
}

#endif
