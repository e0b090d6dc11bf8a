/* The point coupling for a fixed cost: entropic transport by Sinkhorn's steps, with their
 * slow directions corrected by L-BFGS. The curvature learnt in one solve serves the next, since
 * the cost changes little between them. */
#ifndef TT_POINT_PLAN_H
#define TT_POINT_PLAN_H

#include "transport/features.h"
#include "transport/gibbs.h"
#include "transport/lbfgs.h"

/* The coupling is exp(loadings features^T), with rows and columns scaled to their masses. */
typedef struct tt_point_plan {
    /* The caller writes its loadings before each solve. After one, its projection is coupling x
     * features. */
    tt_gibbs gibbs;
    double marginal_error;
    double divergence; /* KL(coupling | product), with an error of second order in the marginals' */

    tt_matrix features; /* columns x width, borrowed */
    const double *column_masses;
    double mass_entropy; /* of the rows, plus that of the columns */
    double dual; /* the dual objective, less a term that depends on the Gibbs kernel alone */
    /* Per column: its scale's logarithm, Sinkhorn's step in that, and the last change of each. */
    double *shifts, *residuals, *step, *change;
    tt_lbfgs lbfgs;
} tt_point_plan;

/* `lender` is NULL, or a finer plan between the same clouds. Its storage is shared, so a solve of
 * either spoils the other's coupling. */
topotip_status tt_point_plan_init(tt_point_plan *plan, const tt_features *left,
                                  const tt_features *right, const topotip_settings *settings,
                                  const tt_point_plan *lender, tt_arena *arena);

/* The rows always end exact. Scaling stops once the columns' summed error is within `tolerance`, or
 * `max_sweeps` are spent. */
typedef struct tt_sinkhorn_limits {
    double tolerance;
    size_t max_sweeps;
} tt_sinkhorn_limits;

void tt_point_plan_solve(tt_point_plan *plan, tt_sinkhorn_limits limits);

/* Moves the last solve's shifts into the potentials, where the next one starts. */
void tt_absorb_shifts(tt_point_plan *plan);

/* After a solve, these give a row of the coupling, and one entry. Ask for rows in order from 0. */
void tt_coupling_row(const tt_point_plan *plan, size_t row, double *masses);
double tt_point_mass(const tt_point_plan *plan, size_t row, size_t column);

#endif
