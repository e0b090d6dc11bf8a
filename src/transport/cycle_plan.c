#include "transport/cycle_plan.h"

#include <math.h>
#include <string.h>

#include "base/numbers.h"
#include "topotip/cancel.h"

static const double TOLERANCE = 1e-9;
enum { MAX_NEWTON_STEPS = 60, MAX_HALVINGS = 30 };

double tt_bar_mass(const tt_cycle_plan *plan) {
    const size_t bars = plan->gains.rows + plan->gains.columns;
    return bars > 0 ? 1 / (double)bars : 0;
}

/* A diagonal weighs as much as all the bars of the other side. */
static double row_mass(const tt_cycle_plan *plan, size_t row) {
    return tt_bar_mass(plan) * (row < plan->gains.rows ? 1 : (double)plan->gains.columns);
}

static double column_mass(const tt_cycle_plan *plan, size_t column) {
    return tt_bar_mass(plan) * (column < plan->gains.columns ? 1 : (double)plan->gains.rows);
}

topotip_status tt_cycle_plan_init(tt_cycle_plan *plan, size_t rows, size_t columns,
                                  const volatile int *cancel, tt_arena *arena) {
    *plan = (tt_cycle_plan){.cancel = cancel};
    plan->gains = tt_new_matrix(arena, rows, columns);
    plan->coupling = tt_new_matrix(arena, rows + 1, columns + 1);
    plan->hessian = tt_new_matrix(arena, columns, columns);
    plan->potentials = TT_NEW(arena, double, columns);
    plan->trial = TT_NEW(arena, double, columns);
    plan->gradient = TT_NEW(arena, double, columns);
    plan->step = TT_NEW(arena, double, columns);
    double *masses = TT_NEW(arena, double, rows + columns + 2);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    if (rows == 0 || columns == 0)
        return TOPOTIP_OK;
    double *row_masses = masses, *column_masses = masses + rows + 1;
    for (size_t u = 0; u <= rows; u++)
        row_masses[u] = row_mass(plan, u);
    for (size_t v = 0; v <= columns; v++)
        column_masses[v] = column_mass(plan, v);
    const tt_marginals marginals = {.rows = rows + 1,
                                    .columns = columns + 1,
                                    .row_masses = row_masses,
                                    .column_masses = column_masses,
                                    .denominator = rows + columns};
    return tt_network_simplex_init(&plan->exact, marginals, cancel, arena);
}

/* Fills row u with its mass times softmax((potentials + gains) / eps), and returns
 * the log-sum-exp. */
static double fill_row(tt_cycle_plan *plan, size_t u, const double *potentials, double eps) {
    const size_t columns = plan->gains.columns;
    double *row = tt_row(plan->coupling, u), peak = 0, sum = 0;
    row[columns] = 0; /* the diagonal's potential is fixed at 0 */
    for (size_t v = 0; v < columns; v++) {
        row[v] = (potentials[v] + (u < plan->gains.rows ? tt_row(plan->gains, u)[v] : 0)) / eps;
        peak = row[v] > peak ? row[v] : peak;
    }
    for (size_t v = 0; v <= columns; v++) {
        row[v] = row[v] - peak > -100 ? exp(row[v] - peak) : 0;
        sum += row[v];
    }
    const double share = row_mass(plan, u) / sum;
    for (size_t v = 0; v <= columns; v++)
        row[v] *= share;
    return peak + log(sum);
}

/* Fills the coupling, the gradient and the marginal error, and returns the dual over eps. */
static double evaluate(tt_cycle_plan *plan, const double *potentials, double eps) {
    const double mass = tt_bar_mass(plan);
    double dual = 0, excess = 0;
    for (size_t u = 0; u <= plan->gains.rows; u++)
        dual -= row_mass(plan, u) * fill_row(plan, u, potentials, eps);
    plan->marginal_error = 0;
    for (size_t v = 0; v < plan->gains.columns; v++) {
        plan->gradient[v] = mass;
        for (size_t u = 0; u <= plan->gains.rows; u++)
            plan->gradient[v] -= tt_row(plan->coupling, u)[v];
        dual += mass * potentials[v] / eps;
        excess += plan->gradient[v];
        plan->marginal_error += fabs(plan->gradient[v]);
    }
    plan->marginal_error += fabs(excess);
    return dual;
}

/* Newton's step, with Levenberg-Marquardt damping in proportion to the marginal error. That bounds
 * the step where the dual is flat, and vanishes near the solution. */
static void find_step(tt_cycle_plan *plan) {
    const size_t columns = plan->gains.columns;
    memset(plan->hessian.values, 0, columns * columns * sizeof(double));
    for (size_t u = 0; u <= plan->gains.rows; u++) {
        const double *row = tt_row(plan->coupling, u), mass = row_mass(plan, u);
        for (size_t v = 0; v < columns; v++) {
            double *curvatures = tt_row(plan->hessian, v);
            const double share = row[v] / mass;
            curvatures[v] += row[v];
            for (size_t w = v; w < columns; w++)
                curvatures[w] -= share * row[w];
        }
    }
    const double damping = 0.01 * plan->marginal_error / (double)columns + 1e-14;
    for (size_t v = 0; v < columns; v++)
        tt_row(plan->hessian, v)[v] += damping;
    memcpy(plan->step, plan->gradient, columns * sizeof(double));
    tt_solve_positive(plan->hessian, plan->step); /* on failure the step is the gradient */
}

/* Returns whether the marginals were met. */
static bool run_newton(tt_cycle_plan *plan, double eps) {
    const size_t columns = plan->gains.columns;
    double dual = evaluate(plan, plan->potentials, eps);
    for (int i = 0; i < MAX_NEWTON_STEPS && plan->marginal_error > TOLERANCE; i++) {
        if (topotip_is_cancelled(plan->cancel))
            break;
        find_step(plan);
        /* Near the optimum the gain is below rounding, so a slight fall is accepted. */
        const double least = dual - 1e-14 * (1 + fabs(dual));
        for (int halvings = 0; halvings <= MAX_HALVINGS; halvings++) {
            for (size_t v = 0; v < columns; v++)
                plan->trial[v] = plan->potentials[v] + ldexp(eps * plan->step[v], -halvings);
            dual = evaluate(plan, plan->trial, eps);
            if (dual >= least)
                break;
        }
        memcpy(plan->potentials, plan->trial, columns * sizeof(double));
    }
    return plan->marginal_error <= TOLERANCE;
}

/* Epsilon scaling: starts from an eps as large as the gains, where Newton's method is safe, and
 * halves it. */
static void anneal(tt_cycle_plan *plan, double eps) {
    double largest = eps;
    for (size_t i = 0; i < plan->gains.rows * plan->gains.columns; i++)
        largest = fmax(largest, plan->gains.values[i]);
    memset(plan->potentials, 0, plan->gains.columns * sizeof(double));
    for (int halvings = ilogb(largest / eps); halvings >= 0; halvings--)
        run_newton(plan, ldexp(eps, halvings));
}

static void solve_exactly(tt_cycle_plan *plan) {
    for (size_t u = 0; u <= plan->gains.rows; u++)
        for (size_t v = 0; v <= plan->gains.columns; v++)
            tt_row(plan->coupling, u)[v] =
                u < plan->gains.rows && v < plan->gains.columns ? tt_row(plan->gains, u)[v] : 0;
    tt_network_simplex_solve(&plan->exact, plan->coupling, plan->coupling);
}

void tt_cycle_plan_solve(tt_cycle_plan *plan, double eps) {
    const bool one_sided = plan->gains.rows == 0 || plan->gains.columns == 0;
    if (!one_sided && eps == 0)
        solve_exactly(plan);
    if (!one_sided && eps > 0) {
        const bool converged = run_newton(plan, eps);
        if (!converged)
            anneal(plan, eps);
    }
    plan->divergence = 0;
    for (size_t u = 0; u <= plan->gains.rows; u++)
        for (size_t v = 0; v <= plan->gains.columns; v++) {
            const double product = row_mass(plan, u) * column_mass(plan, v);
            double *mass = &tt_row(plan->coupling, u)[v];
            if (one_sided)
                *mass = product;
            else if (*mass > 0)
                plan->divergence += *mass * log(*mass / product);
        }
}
