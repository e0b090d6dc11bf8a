/* Each step moves the point coupling towards the best vertex under the present gradient, as far as
 * lowers the objective, and then solves for the cycle coupling. Such steps soon stick, so there are
 * two descents: from the regularised solution, which escapes symmetries and is usually lower, and
 * from the product coupling, as in the published solvers. The lower end is kept. */
#include "transport/exact.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/work.h"

/* As shares of the objective. Steps to a vertex run out, and shorter ones only dwindle. */
static const double LEAST_FULL_FALL = 1e-10, LEAST_SHORT_FALL = 1e-6;

typedef struct descent {
    tt_problem *problem;
    tt_exact_plan plan;
    tt_matrix coupling, vertex, gains;
    double *state, *move;
    topotip_stop stop;
    size_t steps;
} descent;

/* Finds the vertex, and returns how fast the objective falls on setting out for it. */
static double find_vertex(descent *d) {
    tt_point_plan *points = &d->problem->points;
    const tt_matrix gains = d->gains;
    tt_load_gains(d->problem, d->state, 1);
    tt_product(1, points->weights.loadings, tt_transposed(points->features), gains);
    tt_exact_plan_solve(&d->plan, gains, d->vertex);
    double slope = 0;
    for (size_t i = 0; i < gains.rows; i++)
        slope += tt_dot(tt_row(gains, i), tt_row(d->vertex, i), gains.columns) -
                 tt_dot(tt_row(gains, i), tt_row(d->coupling, i), gains.columns);
    return slope;
}

/* Returns false, having stayed where it was, if the objective would hardly fall. */
static bool take_step(descent *d) {
    tt_problem *problem = d->problem;
    const double size = fmax(tt_objective(problem) - (1 - problem->alpha) * problem->topo, 1e-6);
    const double slope = fmax(find_vertex(d), 0);
    tt_adopt_coupling(problem, d->vertex, d->move);
    for (size_t i = 0; i < problem->state_size; i++)
        d->move[i] -= d->state[i];
    const double curvature = -2 * problem->alpha * tt_signed_square(problem, d->move);
    double share = 2 * curvature > slope ? slope / (2 * curvature) : 1;
    const double fall = share * (slope - share * curvature);
    share = fall > size * (share == 1 ? LEAST_FULL_FALL : LEAST_SHORT_FALL) ? share : 0;
    for (size_t i = 0; i < d->vertex.rows * d->vertex.columns; i++)
        d->coupling.values[i] = (1 - share) * d->coupling.values[i] + share * d->vertex.values[i];
    tt_adopt_coupling(problem, d->coupling, d->state);
    return share > 0;
}

/* Returns the objective. */
static double descend(descent *d, size_t max_steps) {
    tt_adopt_coupling(d->problem, d->coupling, d->state);
    d->stop = TOPOTIP_STOP_ITERATION_LIMIT;
    for (d->steps = 0; d->steps < max_steps && d->stop != TOPOTIP_STOP_CONVERGED &&
                       !tt_is_cancelled(d->problem->settings);
         d->steps++)
        d->stop = take_step(d) ? d->stop : TOPOTIP_STOP_CONVERGED;
    return tt_objective(d->problem);
}

/* The regularised plan misses its marginals slightly, so the descent starts at its best vertex. */
static topotip_status start_near_regularised(descent *d, size_t max_steps, tt_arena *arena) {
    tt_problem *problem = d->problem;
    topotip_transport outcome;
    problem->eps_points = tt_gentle_eps(problem);
    TT_TRY(tt_minimise(problem, max_steps, arena, &outcome));
    if (tt_is_cancelled(problem->settings))
        return TOPOTIP_CANCELLED;
    problem->eps_points = 0;
    for (size_t i = 0; i < d->coupling.rows; i++)
        tt_coupling_row(&problem->points, i, tt_row(d->coupling, i));
    tt_adopt_coupling(problem, d->coupling, d->state);
    find_vertex(d);
    memcpy(d->coupling.values, d->vertex.values,
           d->vertex.rows * d->vertex.columns * sizeof(double));
    return TOPOTIP_OK;
}

topotip_status tt_minimise_exactly(tt_problem *problem, size_t max_iterations, tt_arena *arena,
                                   topotip_transport *result, tt_matrix *coupling) {
    const size_t rows = problem->left->all.rows, columns = problem->right->all.rows;
    const tt_marginals m = {rows, columns, problem->left->masses, problem->right->masses,
                            rows * columns};
    descent d = {.problem = problem, .coupling = tt_new_matrix(arena, rows, columns)};
    d.vertex = tt_new_matrix(arena, rows, columns);
    d.gains = tt_new_matrix(arena, rows, columns);
    d.state = TT_NEW(arena, double, problem->state_size);
    d.move = TT_NEW(arena, double, problem->state_size);
    const tt_matrix product = tt_new_matrix(arena, rows, columns);
    TT_TRY(tt_exact_plan_init(&d.plan, m, arena));
    TT_TRY(start_near_regularised(&d, max_iterations, arena));
    const double first_objective = descend(&d, max_iterations);
    const descent first = d;
    d.coupling = product;
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < columns; j++)
            tt_row(product, i)[j] = m.row_masses[i] * m.column_masses[j];
    const descent *best = descend(&d, max_iterations) < first_objective ? &d : &first;
    tt_adopt_coupling(problem, *coupling = best->coupling, d.state);
    result->stop = best->stop;
    result->iterations = best->steps;
    result->marginal_error = problem->cycles.marginal_error;
    return TOPOTIP_OK;
}
