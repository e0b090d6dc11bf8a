/* A plain step, taken from the state of the current couplings, never raises the objective, but
 * crawls along flat valleys such as the rotations of a ring. So the solver takes plain steps until
 * it has settled into a basin, then adds momentum, and balances each plan only as well as its
 * progress warrants. It stops on plain, fully balanced steps alone.
 *
 * Where `geom` is not concave a whole step can overshoot, so the state goes only part of the way.
 * That is mirror descent, and a short enough stride always descends. */
#include "transport/descent.h"

#include <math.h>
#include <string.h>

#include "base/work.h"

/* What "converged" means. */
static const double MARGINAL_TOLERANCE = 1e-4, FALL_TOLERANCE = 1e-5;

/* Regularisation weaker than this is approached in halvings, since a sweep moves a potential by
 * only a few times eps. */
static const double FIRST_EPS = 0.003;

/* A plan that misses its marginals by more than this points nowhere, so later ones get more sweeps.
 */
static const double LOST_BALANCE = 0.1;

enum { OPENING_STEPS = 4, LOOSE_SWEEPS = 30, FULL_SWEEPS = 5000 };

static void assess(tt_descent *d) {
    const tt_problem *problem = d->problem;
    /* Bars far longer than the scale add a huge constant, which must not hide the rest. */
    const double objective = tt_objective(problem);
    const double size = fmax(objective - (1 - problem->alpha) * problem->topo, 1e-9);
    const double pull = tt_state_product(problem, d->residual, d->residual) / size;
    d->fall = (d->objective - objective) / (size + 1e-6 * objective);
    d->escaping = pull > d->pull && pull > 1e-18;
    d->objective = objective;
    d->pull = pull;
}

static void take_step(tt_descent *d, double momentum, tt_effort effort, bool simultaneous) {
    const size_t size = d->problem->state_size;
    double *launch = d->residual;
    for (size_t i = 0; i < size; i++)
        launch[i] = d->state[i] + momentum * d->velocity[i];
    memcpy(d->velocity, d->state, size * sizeof(double));
    tt_step(d->problem, launch, effort, simultaneous, d->state);
    for (size_t i = 0; i < size; i++) {
        const double residual = d->state[i] - launch[i];
        d->state[i] -= (1 - d->stride) * residual;
        d->velocity[i] = d->state[i] - d->velocity[i];
        d->residual[i] = residual;
    }
    d->steps_left =
        tt_is_cancelled(d->problem->settings) && d->steps_left > 1 ? 1 : d->steps_left - 1;
    assess(d);
    if (!d->concave && momentum == 0)
        d->stride = d->fall < -FALL_TOLERANCE / 10 ? d->stride / 2 : fmin(1.2 * d->stride, 1);
}

static tt_effort loose_effort(const tt_descent *d) {
    return (tt_effort){fmin(fmax(0.3 * sqrt(d->pull), MARGINAL_TOLERANCE / 2), 0.01),
                       d->loose_sweeps};
}

/* The first steps choose the basin. Updating both couplings at once, as the method's published
 * solver does, leads to the minima that it finds. */
static void open_like_the_paper(tt_descent *d) {
    for (int step = 0; step < OPENING_STEPS && d->steps_left > 1; step++)
        take_step(d, 0, loose_effort(d), true);
}

/* Nesterov's momentum, dropped whenever it points uphill, until the pull is under `goal` and
 * shrinking. Leaves a step in hand, with which to balance the plan. */
static void glide(tt_descent *d, double goal) {
    for (double run = 0; d->steps_left > 1;) {
        take_step(d, run / (run + 3), loose_effort(d), false);
        if (d->problem->points.marginal_error > LOST_BALANCE)
            d->loose_sweeps = tt_min(2 * d->loose_sweeps, FULL_SWEEPS);
        if (d->pull < goal && !d->escaping)
            return;
        const bool downhill = tt_state_product(d->problem, d->residual, d->velocity) > 0 &&
                              (d->concave || d->fall > 0);
        run = downhill && (run > 0 || d->pull < TT_SETTLED_PULL) ? run + 1 : 0;
    }
}

double tt_marginal_error(const tt_problem *problem) {
    return fmax(problem->points.marginal_error, problem->cycles.marginal_error);
}

/* The fall that is measured is that of the step just taken. Where the pull is shrinking and the
 * margin is twofold, the next one's is within the tolerance too. */
topotip_stop tt_converge(tt_descent *d) {
    const tt_effort full = {0.3 * MARGINAL_TOLERANCE, FULL_SWEEPS};
    double goal = FALL_TOLERANCE / 20;
    while (d->steps_left > 0) {
        glide(d, goal);
        take_step(d, 0, full, false);
        if (d->steps_left == 0)
            break;
        take_step(d, 0, full, false);
        if (tt_marginal_error(d->problem) > MARGINAL_TOLERANCE)
            return TOPOTIP_STOP_MARGINALS;
        if (d->fall < d->stride * FALL_TOLERANCE / 2 && !d->escaping)
            return TOPOTIP_STOP_CONVERGED;
        goal *= 0.7;
    }
    return TOPOTIP_STOP_ITERATION_LIMIT;
}

double tt_gentle_eps(const tt_problem *problem) {
    /* A Gaussian kernel's energy is under a quarter. The others' grows with the cloud. */
    const double energy = sqrt(problem->left->energy) * sqrt(problem->right->energy);
    return FIRST_EPS * fmax(fmax(problem->beta, 4 * energy), 1);
}

topotip_stop tt_descend(tt_descent *d) {
    tt_problem *problem = d->problem;
    int halvings = ilogb(fmax(tt_gentle_eps(problem) / problem->eps_points, 1));
    problem->eps_points = ldexp(problem->eps_points, halvings);
    open_like_the_paper(d);
    for (; halvings > 0; halvings--) {
        glide(d, FALL_TOLERANCE);
        problem->eps_points /= 2;
        tt_absorb_shifts(&problem->points);
        for (size_t j = 0; j < problem->right->all.rows; j++)
            problem->points.weights.potentials[j] *= 2;
    }
    return tt_converge(d);
}

topotip_status tt_begin_descent(tt_problem *problem, size_t max_iterations, tt_arena *arena,
                                tt_descent *d) {
    *d = (tt_descent){.problem = problem,
                      .steps_left = max_iterations,
                      .loose_sweeps = LOOSE_SWEEPS,
                      .objective = INFINITY,
                      .pull = 1,
                      .stride = 1,
                      .concave = tt_is_concave(problem)};
    d->state = TT_NEW(arena, double, problem->state_size);
    d->velocity = TT_NEW(arena, double, problem->state_size);
    d->residual = TT_NEW(arena, double, problem->state_size);
    return arena->failed ? TOPOTIP_NO_MEMORY : TOPOTIP_OK;
}
