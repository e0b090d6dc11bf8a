/* Most steps go to finding the basin of a minimum, and the state's size does not depend on the
 * number of points. So a large problem is warm-started from a coarse one: on a few hundred cells a
 * side, or else on its leading modes. The full problem takes a few steps from there, and alone
 * decides convergence. */
#include "transport/solver.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/work.h"
#include "transport/cells.h"
#include "transport/tail.h"

/* A smaller plan is solved directly. */
enum { MIN_ENTRIES = 400 * 400 };

static const tt_sinkhorn_limits WARM_START_LIMITS = {1e-4, 300};

/* Solves for the plan between the left side's cells and the right side's points, which is cheap,
 * and gives its potentials and L-BFGS pairs to the full problem. */
static topotip_status refine_potentials(tt_problem *coarse, const tt_cells *cells,
                                        const tt_descent *descent, tt_arena *scratch) {
    tt_problem half, *fine = descent->problem;
    const size_t count = fine->right->all.rows;
    TT_TRY(tt_problem_init(&half, coarse->left, fine->right, fine->settings, scratch));
    for (size_t j = 0; j < count; j++)
        half.points.gibbs.potentials[j] += coarse->points.gibbs.potentials[cells->of_point[j]] -
                                           log(cells->features.masses[cells->of_point[j]]);
    tt_load_gains(&half, descent->state, fine->eps_points);
    tt_point_plan_solve(&half.points, WARM_START_LIMITS);
    tt_absorb_shifts(&half.points);
    tt_lbfgs_copy(&half.points.lbfgs, &fine->points.lbfgs);
    memcpy(fine->points.gibbs.potentials, half.points.gibbs.potentials, count * sizeof(double));
    return TOPOTIP_OK;
}

static topotip_status solve_coarse(const tt_descent *descent, const tt_features *left,
                                   const tt_features *right, tt_arena *scratch,
                                   tt_descent *coarse_descent) {
    tt_problem *problem = TT_NEW(scratch, tt_problem, 1);
    if (!problem)
        return TOPOTIP_NO_MEMORY;
    TT_TRY(tt_problem_init(problem, left, right, descent->problem->settings, scratch));
    TT_TRY(tt_begin_descent(problem, descent->steps_left, scratch, coarse_descent));
    problem->eps_points = descent->problem->eps_points;
    tt_starting_state(problem, coarse_descent->state);
    tt_descend(coarse_descent);
    tt_absorb_shifts(&problem->points);
    return tt_check_cancel(problem->settings->cancel);
}

/* The coarse problem's modes are the last of the fine one's. */
static void adopt_state(const tt_descent *coarse_descent, tt_descent *descent) {
    const tt_problem *from = coarse_descent->problem, *to = descent->problem;
    const size_t rows = from->left->rank, columns = from->right->rank, width = to->right->rank;
    for (size_t a = 0; a < rows; a++)
        memcpy(descent->state + (to->left->rank - rows + a + 1) * width - columns,
               coarse_descent->state + a * columns, columns * sizeof(double));
    memcpy(descent->state + to->left->rank * width, coarse_descent->state + rows * columns,
           (from->state_size - rows * columns) * sizeof(double));
    descent->residual_norm = TT_SETTLED_RESIDUAL;
    descent->warm_started = true;
}

static topotip_status start_from_modes(tt_descent *descent, tt_arena *scratch) {
    tt_problem *fine = descent->problem;
    tt_features left, right;
    TT_TRY(tt_keep_leading_modes(fine->left, fine->eps_points, scratch, &left));
    TT_TRY(tt_keep_leading_modes(fine->right, fine->eps_points, scratch, &right));
    if (3 * right.all.columns > 2 * fine->right->all.columns || !fine->points.gibbs.stored)
        return TOPOTIP_OK;
    tt_descent coarse_descent;
    TT_TRY(solve_coarse(descent, &left, &right, scratch, &coarse_descent));
    adopt_state(&coarse_descent, descent);
    tt_lbfgs_copy(&coarse_descent.problem->points.lbfgs, &fine->points.lbfgs);
    memcpy(fine->points.gibbs.potentials, coarse_descent.problem->points.gibbs.potentials,
           right.all.rows * sizeof(double));
    return TOPOTIP_OK;
}

/* Does nothing where neither kind of coarse problem would save time. */
static topotip_status warm_start(tt_descent *descent, tt_arena *scratch) {
    const tt_problem *fine = descent->problem;
    const size_t entries = fine->left->all.rows * fine->right->all.rows;
    if (entries < MIN_ENTRIES)
        return TOPOTIP_OK;
    tt_cells left, right;
    TT_TRY(tt_merge_into_cells(fine->left, scratch, &left));
    TT_TRY(tt_merge_into_cells(fine->right, scratch, &right));
    if (4 * left.features.all.rows * right.features.all.rows > entries)
        return start_from_modes(descent, scratch);
    tt_descent coarse_descent;
    TT_TRY(solve_coarse(descent, &left.features, &right.features, scratch, &coarse_descent));
    adopt_state(&coarse_descent, descent);
    return refine_potentials(coarse_descent.problem, &right, descent, scratch);
}

topotip_status tt_minimise(tt_problem *problem, size_t max_iterations, tt_arena *arena,
                           topotip_transport *result) {
    tt_descent descent;
    TT_TRY(tt_begin_descent(problem, max_iterations, arena, &descent));
    tt_arena scratch = {0};
    const topotip_status status = warm_start(&descent, &scratch);
    tt_release(scratch);
    TT_TRY(status);
    if (descent.warm_started) {
        result->stop = tt_converge(&descent);
    } else {
        tt_starting_state(problem, descent.state);
        result->stop = tt_descend(&descent);
    }
    result->iterations = max_iterations - descent.steps_left;
    result->marginal_error = tt_marginal_error(problem);
    TT_TRY(tt_check_cancel(problem->settings->cancel));
    return tt_add_tails(problem);
}
