/* Each step moves the point coupling towards the best vertex under the present gradient, as far as
 * lowers the objective, and then solves for the cycle coupling. Such steps soon stop at a local
 * minimum, so there are two descents: from the regularised solution, which escapes symmetries and
 * is usually lower, and from the product coupling, as in the published solvers. The lower end is
 * kept. */
#include "transport/frank_wolfe.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/work.h"

/* The least decrease that is worth a step, as a share of the objective. Full steps visit finitely
 * many vertices, but partial ones converge slowly and so need a looser tolerance. */
static const double MIN_FULL_DECREASE = 1e-10, MIN_PARTIAL_DECREASE = 1e-6;

typedef struct frank_wolfe {
    tt_problem *problem;
    tt_network_simplex plan;
    tt_matrix coupling, vertex, gains;
    double *state, *move;
    topotip_stop stop;
    size_t steps;
} frank_wolfe;

/* Finds the vertex, and returns the objective's rate of decrease towards it (the
 * Frank-Wolfe gap). */
static double find_vertex(frank_wolfe *solver) {
    tt_point_plan *points = &solver->problem->points;
    const tt_matrix gains = solver->gains;
    tt_load_gains(solver->problem, solver->state, 1);
    tt_product(1, points->gibbs.loadings, tt_transposed(points->features), gains);
    tt_network_simplex_solve(&solver->plan, gains, solver->vertex);
    if (tt_is_cancelled(solver->problem->settings))
        return 0;
    double slope = 0;
    for (size_t i = 0; i < gains.rows; i++)
        slope += tt_dot(tt_row(gains, i), tt_row(solver->vertex, i), gains.columns) -
                 tt_dot(tt_row(gains, i), tt_row(solver->coupling, i), gains.columns);
    return slope;
}

/* Returns false, having stayed where it was, if the objective would hardly fall. */
static bool take_step(frank_wolfe *solver) {
    tt_problem *problem = solver->problem;
    const double size = fmax(tt_objective(problem) - (1 - problem->alpha) * problem->topo, 1e-6);
    const double slope = fmax(find_vertex(solver), 0);
    if (tt_is_cancelled(problem->settings))
        return false;
    tt_set_coupling(problem, solver->vertex, solver->move);
    for (size_t i = 0; i < problem->state_size; i++)
        solver->move[i] -= solver->state[i];
    const double curvature = -2 * problem->alpha * tt_signed_square(problem, solver->move);
    /* Exact line search: along the segment, the objective falls by share (slope -
     * share curvature). */
    double share = 2 * curvature > slope ? slope / (2 * curvature) : 1;
    const double decrease = share * (slope - share * curvature);
    const double tolerance = share == 1 ? MIN_FULL_DECREASE : MIN_PARTIAL_DECREASE;
    if (!(decrease > size * tolerance))
        share = 0;
    for (size_t i = 0; i < solver->vertex.rows * solver->vertex.columns; i++)
        solver->coupling.values[i] =
            (1 - share) * solver->coupling.values[i] + share * solver->vertex.values[i];
    tt_set_coupling(problem, solver->coupling, solver->state);
    return share > 0;
}

/* Returns the objective. */
static double descend(frank_wolfe *solver, size_t max_steps) {
    tt_set_coupling(solver->problem, solver->coupling, solver->state);
    solver->stop = TOPOTIP_STOP_ITERATION_LIMIT;
    solver->steps = 0;
    while (solver->steps < max_steps && !tt_is_cancelled(solver->problem->settings)) {
        const bool moved = take_step(solver);
        solver->steps++;
        if (!moved) {
            solver->stop = TOPOTIP_STOP_CONVERGED;
            break;
        }
    }
    return tt_objective(solver->problem);
}

/* The regularised plan misses its marginals slightly, so the descent starts at its best vertex. */
static topotip_status start_near_regularised(frank_wolfe *solver, size_t max_steps,
                                             tt_arena *arena) {
    tt_problem *problem = solver->problem;
    topotip_transport outcome;
    problem->eps_points = tt_initial_eps(problem);
    TT_TRY(tt_minimise(problem, max_steps, arena, &outcome));

    problem->eps_points = 0;
    for (size_t i = 0; i < solver->coupling.rows; i++)
        tt_coupling_row(&problem->points, i, tt_row(solver->coupling, i));
    tt_set_coupling(problem, solver->coupling, solver->state);
    TT_TRY(tt_check_cancel(problem->settings->cancel));
    find_vertex(solver);
    TT_TRY(tt_check_cancel(problem->settings->cancel));
    memcpy(solver->coupling.values, solver->vertex.values,
           solver->vertex.rows * solver->vertex.columns * sizeof(double));
    return TOPOTIP_OK;
}

topotip_status tt_minimise_exactly(tt_problem *problem, size_t max_iterations, tt_arena *arena,
                                   topotip_transport *result, tt_matrix *coupling) {
    const size_t rows = problem->left->all.rows, columns = problem->right->all.rows;
    const tt_marginals marginals = {.rows = rows,
                                    .columns = columns,
                                    .row_masses = problem->left->masses,
                                    .column_masses = problem->right->masses,
                                    .denominator = rows * columns};
    frank_wolfe solver = {.problem = problem, .coupling = tt_new_matrix(arena, rows, columns)};
    solver.vertex = tt_new_matrix(arena, rows, columns);
    solver.gains = tt_new_matrix(arena, rows, columns);
    solver.state = TT_NEW(arena, double, problem->state_size);
    solver.move = TT_NEW(arena, double, problem->state_size);
    const tt_matrix product = tt_new_matrix(arena, rows, columns);
    TT_TRY(tt_network_simplex_init(&solver.plan, marginals, problem->settings->cancel, arena));
    TT_TRY(start_near_regularised(&solver, max_iterations, arena));
    const double first_objective = descend(&solver, max_iterations);
    TT_TRY(tt_check_cancel(problem->settings->cancel));
    const frank_wolfe first = solver;
    solver.coupling = product;
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < columns; j++)
            tt_row(product, i)[j] = marginals.row_masses[i] * marginals.column_masses[j];
    const double second_objective = descend(&solver, max_iterations);
    TT_TRY(tt_check_cancel(problem->settings->cancel));
    const frank_wolfe *best = second_objective < first_objective ? &solver : &first;
    *coupling = best->coupling;
    tt_set_coupling(problem, best->coupling, solver.state);
    result->stop = best->stop;
    result->iterations = best->steps;
    result->marginal_error = problem->cycles.marginal_error;
    return TOPOTIP_OK;
}
