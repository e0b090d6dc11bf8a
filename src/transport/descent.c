/* A plain step, taken from the state of the current couplings, never raises the objective, but
 * converges slowly along flat valleys such as the rotations of a ring. So the solver takes plain
 * steps until it has settled into a basin, and then adds momentum. Each plan is solved inexactly,
 * to a tolerance that shrinks with the residual. Convergence is judged on plain, fully solved steps
 * alone.
 *
 * Where `geom` is not concave a whole step can overshoot, so the state goes only part of the way.
 * That is mirror descent, which always descends at a small enough step size. */
#include "transport/descent.h"

#include <math.h>
#include <string.h>

#include "base/work.h"

/* What "converged" means. */
static const double MARGINAL_TOLERANCE = 1e-4, DECREASE_TOLERANCE = 1e-5;

/* The residual_norm from which a fully solved step is likely to pass that test. */
static const double SETTLED_GOAL = 5e-7;

/* Regularisation weaker than this is approached in halvings, since a sweep moves a potential by
 * only a few times eps. */
static const double INITIAL_EPS = TT_USUAL_EPS;

/* A plan that misses its marginals by more than this gives no descent direction, so the limit on
 * Sinkhorn's sweeps is doubled for later steps. */
static const double LARGE_MARGINAL_ERROR = 0.1;

enum { OPENING_STEPS = 4, INEXACT_SWEEPS = 30, FULL_SWEEPS = 5000 };

static void measure_progress(tt_descent *descent) {
    const tt_problem *problem = descent->problem;
    const double objective = tt_objective(problem);
    /* Progress is relative to the objective without `topo`, in which bars far longer than the scale
     * make a huge constant. */
    const double size = fmax(objective - (1 - problem->alpha) * problem->topo, 1e-9);
    const double residual_norm =
        tt_state_product(problem, descent->residual, descent->residual) / size;
    descent->decrease = (descent->objective - objective) / (size + 1e-6 * objective);
    const double rounding = tt_is_single(&problem->points.gibbs) ? 1e-12 : 1e-18;
    descent->escaping = residual_norm > descent->residual_norm && residual_norm > rounding;
    descent->objective = objective;
    descent->residual_norm = residual_norm;
}

static void take_step(tt_descent *descent, double momentum, tt_sinkhorn_limits limits,
                      bool simultaneous) {
    const size_t size = descent->problem->state_size;
    double *extrapolated = descent->residual;
    for (size_t i = 0; i < size; i++)
        extrapolated[i] = descent->state[i] + momentum * descent->velocity[i];
    memcpy(descent->velocity, descent->state, size * sizeof(double));
    tt_step(descent->problem, extrapolated, limits, simultaneous, descent->state);
    for (size_t i = 0; i < size; i++) {
        const double residual = descent->state[i] - extrapolated[i];
        descent->state[i] -= (1 - descent->step_size) * residual;
        descent->velocity[i] = descent->state[i] - descent->velocity[i];
        descent->residual[i] = residual;
    }
    descent->steps_left--;
    measure_progress(descent);
    if (!descent->concave && momentum == 0) {
        const bool overshot = descent->decrease < -DECREASE_TOLERANCE / 10;
        descent->step_size = overshot ? descent->step_size / 2 : fmin(1.2 * descent->step_size, 1);
    }
}

/* The last step is kept for solving the plan to the full tolerance. */
static bool has_spare_step(const tt_descent *descent) {
    return descent->steps_left > 1 && !tt_is_cancelled(descent->problem->settings);
}

static tt_sinkhorn_limits inexact_limits(const tt_descent *descent) {
    const double tolerance =
        fmin(fmax(0.3 * sqrt(descent->residual_norm), MARGINAL_TOLERANCE / 2), 0.01);
    return (tt_sinkhorn_limits){.tolerance = tolerance, .max_sweeps = descent->inexact_sweeps};
}

/* The first steps choose the basin. Updating both couplings at once, as the method's published
 * solver does, leads to the minima that it finds. */
void tt_open(tt_descent *descent) {
    for (int step = 0; step < OPENING_STEPS && has_spare_step(descent); step++)
        take_step(descent, 0, inexact_limits(descent), true);
}

/* Steps with Nesterov's momentum k / (k + 3), restarted whenever it points uphill, until
 * residual_norm is under `goal` and shrinking. */
static void accelerate(tt_descent *descent, double goal) {
    double run = 0; /* steps since the last restart */
    while (has_spare_step(descent)) {
        take_step(descent, run / (run + 3), inexact_limits(descent), false);
        if (descent->problem->points.marginal_error > LARGE_MARGINAL_ERROR)
            descent->inexact_sweeps = tt_min(2 * descent->inexact_sweeps, FULL_SWEEPS);
        if (descent->residual_norm < goal && !descent->escaping)
            return;
        const bool downhill =
            tt_state_product(descent->problem, descent->residual, descent->velocity) > 0 &&
            (descent->concave || descent->decrease > 0);
        const bool may_accelerate = run > 0 || descent->residual_norm < TT_SETTLED_RESIDUAL;
        run = downhill && may_accelerate ? run + 1 : 0;
    }
}

double tt_marginal_error(const tt_problem *problem) {
    return fmax(problem->points.marginal_error, problem->cycles.marginal_error);
}

/* The decrease that is measured is that of the step just taken. If it is under half of the
 * tolerance and the residual is shrinking, the next step's is within the tolerance too. */
topotip_stop tt_converge(tt_descent *descent) {
    const tt_sinkhorn_limits full = {0.3 * MARGINAL_TOLERANCE, FULL_SWEEPS};
    double goal = SETTLED_GOAL;
    while (descent->steps_left > 0) {
        accelerate(descent, goal);
        if (tt_is_cancelled(descent->problem->settings))
            break;
        take_step(descent, 0, full, false);
        if (descent->steps_left == 0 || tt_is_cancelled(descent->problem->settings))
            break;
        take_step(descent, 0, full, false);
        if (tt_marginal_error(descent->problem) > MARGINAL_TOLERANCE)
            return TOPOTIP_STOP_MARGINALS;
        if (descent->decrease < descent->step_size * DECREASE_TOLERANCE / 2 && !descent->escaping)
            return TOPOTIP_STOP_CONVERGED;
        goal *= 0.7;
    }
    return TOPOTIP_STOP_ITERATION_LIMIT;
}

double tt_initial_eps(const tt_problem *problem) {
    /* A Gaussian kernel's energy is under a quarter. The others' grows with the cloud. */
    const double energy = sqrt(problem->left->energy) * sqrt(problem->right->energy);
    return INITIAL_EPS * fmax(fmax(problem->beta, 4 * energy), 1);
}

void tt_probe(tt_descent *descent) {
    while (descent->steps_left > 0 && !tt_is_cancelled(descent->problem->settings))
        take_step(descent, 0, (tt_sinkhorn_limits){LARGE_MARGINAL_ERROR, INEXACT_SWEEPS}, false);
}

void tt_settle(tt_descent *descent) {
    accelerate(descent, SETTLED_GOAL);
}

void tt_cool(tt_descent *descent, double eps) {
    tt_problem *problem = descent->problem;
    while (problem->eps_points > eps) {
        accelerate(descent, DECREASE_TOLERANCE);
        problem->eps_points /= 2;
        tt_absorb_shifts(&problem->points);
        /* The potentials are stored divided by eps. */
        for (size_t j = 0; j < problem->right->all.rows; j++)
            problem->points.gibbs.potentials[j] *= 2;
    }
}

void tt_restart_descent(tt_descent *descent, size_t max_iterations) {
    descent->steps_left = max_iterations;
    descent->inexact_sweeps = INEXACT_SWEEPS;
    descent->objective = INFINITY;
    descent->residual_norm = 1;
    descent->step_size = 1;
}

topotip_status tt_begin_descent(tt_problem *problem, size_t max_iterations, tt_arena *arena,
                                tt_descent *descent) {
    *descent = (tt_descent){.problem = problem, .concave = tt_is_concave(problem)};
    tt_restart_descent(descent, max_iterations);
    descent->state = TT_NEW(arena, double, problem->state_size);
    descent->velocity = TT_NEW(arena, double, problem->state_size);
    descent->residual = TT_NEW(arena, double, problem->state_size);
    return arena->failed ? TOPOTIP_NO_MEMORY : TOPOTIP_OK;
}
