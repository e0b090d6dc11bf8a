/* Most steps go to finding a minimum's basin and creeping along it, and the state's size does not
 * depend on the number of points. So a problem is solved on ever finer levels, each of which
 * warm-starts the next: on few cells, where the minimum is chosen; on more; and on the points with
 * their leading modes. The full problem takes a few steps from there, and alone decides
 * convergence. */
#include "transport/solver.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/work.h"
#include "transport/cells.h"
#include "transport/contest.h"
#include "transport/tail.h"

/* The roughest level. With half as many cells, the swarm's minima were more often ranked wrongly.
 */
enum { FEWEST_CELLS = 64, FEWEST_MODES = 21 };

/* Each level has GROWTH times the cells of the one before. */
enum { GROWTH = 4, MOST_CELLS = 4096 };

/* A mode changes the exponent of the Gibbs kernel by about its eigenvalue / eps. */
static const double LEADING_EIGENVALUE_PER_EPS = 0.3;

/* A level is solved if its steps cost at most this share of the full problem's, and the last
 * level's cost at most this share of its own. */
static const double MOST_COST = 0.55;

enum { SHARED_POINTS = 1000 };

static const tt_sinkhorn_limits WARM_START_LIMITS = {1e-4, 300};

typedef struct level {
    tt_cells left, right;
    tt_problem *problem;
    tt_descent descent;
} level;

static topotip_status begin_level(const level *full, tt_arena *arena, level *coarse) {
    const topotip_settings *settings = full->problem->settings;
    coarse->problem = TT_NEW(arena, tt_problem, 1);
    if (!coarse->problem)
        return TOPOTIP_NO_MEMORY;
    TT_TRY(tt_problem_init(coarse->problem, &coarse->left.features, &coarse->right.features,
                           settings, &full->problem->points, arena));
    return tt_begin_descent(coarse->problem, full->descent.steps_left, arena, &coarse->descent);
}

static size_t entries_of(const level *l) {
    return l->left.features.all.rows * l->right.features.all.rows;
}

static void copy_state(const level *from, const level *to) {
    const tt_problem *coarse = from->problem, *fine = to->problem;
    const tt_matrix known = tt_correlations_in(coarse, from->descent.state),
                    correlations = tt_correlations_in(fine, to->descent.state),
                    matches = tt_matches_in(coarse, from->descent.state);
    for (size_t a = 0; a < known.rows; a++) {
        double *row = tt_row(correlations, tt_mode_among(fine->left, coarse->left, a));
        for (size_t b = 0; b < known.columns; b++)
            row[tt_mode_among(fine->right, coarse->right, b)] = tt_row(known, a)[b];
    }
    memcpy(tt_matches_in(fine, to->descent.state).values, matches.values,
           matches.rows * matches.columns * sizeof(double));
}

/* Hands on the state, eps and the potentials, which `points` columns of the full problem link. */
static void hand_on(const level *from, size_t points, level *to) {
    tt_point_plan *coarse = &from->problem->points, *fine = &to->problem->points;
    copy_state(from, to);
    to->problem->eps_points = from->problem->eps_points;
    to->descent.residual_norm = TT_SETTLED_RESIDUAL;
    tt_absorb_shifts(coarse);
    for (size_t j = 0; j < points; j++) {
        const size_t cell = from->right.of_point[j], finer = to->right.of_point[j];
        fine->gibbs.potentials[finer] =
            coarse->gibbs.potentials[cell] +
            log(fine->column_masses[finer] / coarse->column_masses[cell]);
    }
    if (coarse->features.rows == points || coarse->column_masses == fine->column_masses)
        tt_lbfgs_copy(&coarse->lbfgs, &fine->lbfgs);
}

/* Where the columns get much finer, their potentials are first found against the coarse rows, which
 * is cheap. */
static topotip_status refine(const level *from, const level *full, tt_arena *arena, level *to) {
    const size_t points = full->right.features.all.rows;
    if (4 * entries_of(from) > entries_of(to)) {
        hand_on(from, points, to);
        return TOPOTIP_OK;
    }
    level half = {.left = from->left, .right = to->right};
    TT_TRY(begin_level(full, arena, &half));
    hand_on(from, points, &half);
    tt_load_gains(half.problem, half.descent.state, half.problem->eps_points);
    tt_point_plan_solve(&half.problem->points, WARM_START_LIMITS);
    hand_on(&half, points, to);
    return TOPOTIP_OK;
}

/* The features of the two sides. */
typedef struct sides {
    tt_features left, right;
} sides;

static topotip_status keep_leading(const tt_problem *problem, size_t most, tt_arena *arena,
                                   sides *leading) {
    const double least = LEADING_EIGENVALUE_PER_EPS * problem->eps_points;
    TT_TRY(tt_keep_leading_modes(problem->left, least, most, arena, &leading->left));
    return tt_keep_leading_modes(problem->right, least, most, arena, &leading->right);
}

/* Side by side, where that is worth waking a thread. */
static topotip_status merge_sides(const sides *leading, size_t cells,
                                  const topotip_settings *settings, tt_arena *arena,
                                  level *coarse) {
    const tt_features *features[] = {&leading->left, &leading->right};
    tt_cells *merged[] = {&coarse->left, &coarse->right};
    tt_arena arenas[2] = {0};
    topotip_status statuses[2];
    const bool is_shared = tt_idle_threads(settings) > 1 && leading->left.all.rows >= SHARED_POINTS;
#pragma omp parallel for num_threads(2) if (is_shared)
    for (size_t i = 0; i < 2; i++)
        statuses[i] = tt_merge_into_cells(features[i], cells, &arenas[i], merged[i]);
    for (size_t i = 0; i < 2; i++)
        tt_hand_over(&arenas[i], arena);
    return statuses[0] != TOPOTIP_OK ? statuses[0] : statuses[1];
}

/* At the least eps that is solved directly. */
static topotip_status solve_rough(const level *full, tt_arena *arena, level *rough) {
    const tt_problem *problem = full->problem;
    const int halvings = ilogb(fmax(tt_initial_eps(problem) / problem->eps_points, 1));
    sides leading;
    TT_TRY(keep_leading(problem, FEWEST_MODES, arena, &leading));
    TT_TRY(merge_sides(&leading, FEWEST_CELLS, problem->settings, arena, rough));
    TT_TRY(begin_level(full, arena, rough));
    rough->problem->eps_points = ldexp(problem->eps_points, halvings);
    return tt_choose_minimum(&rough->descent, arena);
}

/* Of one step, in multiplications. The exponentials and sweeps cost about as much as 24 modes. */
static double cost_of(const level *l) {
    return (double)entries_of(l) * (double)(l->right.features.all.columns + 24);
}

/* Settles on a level of so many cells and makes it the `coarse` one, if it is worth its time. */
static topotip_status try_level(const level *full, const sides *leading, size_t cells,
                                tt_arena *arena, level **coarse) {
    level *finer = TT_NEW(arena, level, 1);
    if (!finer)
        return TOPOTIP_NO_MEMORY;
    TT_TRY(merge_sides(leading, cells, full->problem->settings, arena, finer));
    if (cost_of(finer) > MOST_COST * cost_of(full) ||
        cost_of(*coarse) > MOST_COST * cost_of(finer) ||
        !tt_stores_plan(finer->left.features.all.rows, finer->right.features.all.rows))
        return TOPOTIP_OK;
    TT_TRY(begin_level(full, arena, finer));
    TT_TRY(refine(*coarse, full, arena, finer));
    tt_cool(&finer->descent, full->problem->eps_points);
    tt_settle(&finer->descent);
    *coarse = finer;
    return tt_check_cancel(full->problem->settings->cancel);
}

static topotip_status warm_start(level *full, tt_arena *arena) {
    level rough = {0}, *coarse = &rough;
    TT_TRY(tt_keep_points(full->problem->left, arena, &full->left));
    TT_TRY(tt_keep_points(full->problem->right, arena, &full->right));
    TT_TRY(solve_rough(full, arena, &rough));
    sides leading;
    TT_TRY(keep_leading(full->problem, SIZE_MAX, arena, &leading));
    const size_t points = tt_max(full->left.features.all.rows, full->right.features.all.rows);
    for (size_t cells = (size_t)GROWTH * FEWEST_CELLS; cells < points && cells <= MOST_CELLS;
         cells *= GROWTH)
        TT_TRY(try_level(full, &leading, cells, arena, &coarse));
    TT_TRY(try_level(full, &leading, points, arena, &coarse));
    if (coarse != &rough)
        TT_TRY(tt_restart_from_product(&coarse->descent, arena));
    return refine(coarse, full, arena, full);
}

topotip_status tt_minimise(tt_problem *problem, size_t max_iterations, tt_arena *arena,
                           topotip_transport *result) {
    const double eps = problem->eps_points;
    level full = {.problem = problem};
    TT_TRY(tt_begin_descent(problem, max_iterations, arena, &full.descent));
    tt_arena scratch = {0};
    const topotip_status status = warm_start(&full, &scratch);
    tt_release(scratch);
    TT_TRY(status);
    tt_cool(&full.descent, eps);
    result->stop = tt_converge(&full.descent);
    result->iterations = max_iterations - full.descent.steps_left;
    result->marginal_error = tt_marginal_error(problem);
    TT_TRY(tt_check_cancel(problem->settings->cancel));
    return tt_add_tails(problem);
}
