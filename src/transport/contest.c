/* A contest in rounds: every start takes a few steps, the lowest take some more, and one goes on to
 * its minimum. A start that is on its way to the product coupling's minimum leaves the contest. */
#include "transport/contest.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/work.h"
#include "transport/starts.h"

/* Steps in the first round, from a pose and in search of one, and in each later one. */
enum { POSE_STEPS = 2, SEARCHING_STEPS = 4, LATER_STEPS = 3 };

/* By then the product coupling has found the pose of a near copy, if it will. */
enum { RESTARTED_STEPS = 12 };

/* One entrant in so many goes on to the next round. */
enum { KEPT_SHARE = 3 };

/* Shares of the objective. The product coupling's minimum is the published solver's, and gives way
 * only to one that is lower by more than a rough problem's error. A start that is still higher by
 * the second share is given up. */
static const double CLEAR_GAIN = 0.001, HOPELESS_EXCESS = 0.01;

/* Of two states' correlations, the cosine past which they are taken to be in one basin. */
static const double SAME_BASIN = 0.95;

typedef struct entrant {
    double objective;
    size_t number;
    double *state, *potentials;
} entrant;

static int lowest_first(const void *left, const void *right) {
    const entrant *a = left, *b = right;
    return a->objective != b->objective ? TT_COMPARE(a->objective, b->objective)
                                        : TT_COMPARE(a->number, b->number);
}

static void save(const tt_descent *descent, entrant *saved) {
    tt_problem *problem = descent->problem;
    tt_absorb_shifts(&problem->points);
    saved->objective = descent->objective;
    memcpy(saved->state, descent->state, problem->state_size * sizeof(double));
    memcpy(saved->potentials, problem->points.gibbs.potentials,
           problem->right->all.rows * sizeof(double));
}

static void restore(const entrant *saved, size_t max_iterations, tt_descent *descent) {
    tt_problem *problem = descent->problem;
    tt_restart_descent(descent, max_iterations);
    tt_absorb_shifts(&problem->points);
    problem->points.lbfgs.count = 0;
    memcpy(descent->state, saved->state, problem->state_size * sizeof(double));
    memcpy(problem->points.gibbs.potentials, saved->potentials,
           problem->right->all.rows * sizeof(double));
}

static bool share_a_basin(const tt_problem *problem, const entrant *a, const entrant *b) {
    const size_t size = problem->left->rank * problem->right->rank;
    return tt_dot(a->state, b->state, size) > SAME_BASIN * sqrt(tt_dot(a->state, a->state, size)) *
                                                  sqrt(tt_dot(b->state, b->state, size));
}

/* Each entrant takes so many steps. Returns how many are left, which come first and lowest
 * first. */
static size_t play_round(tt_descent *descent, const entrant *holder, entrant *entrants,
                         size_t count, size_t steps) {
    size_t left = 0;
    for (size_t i = 0; i < count; i++) {
        restore(&entrants[i], steps, descent);
        tt_probe(descent);
        save(descent, &entrants[i]);
        if (isfinite(entrants[i].objective) &&
            !share_a_basin(descent->problem, &entrants[i], holder))
            entrants[left++] = entrants[i];
    }
    qsort(entrants, left, sizeof *entrants, lowest_first);
    return left;
}

static entrant new_entrant(const tt_problem *problem, size_t number, tt_arena *arena) {
    return (entrant){.number = number,
                     .state = TT_NEW(arena, double, problem->state_size),
                     .potentials = TT_NEW(arena, double, problem->right->all.rows)};
}

/* Returns whether the first of the entrants is worth following to its minimum. */
static bool play_rounds(tt_descent *descent, const entrant *holder, entrant *entrants,
                        size_t count) {
    const tt_problem *problem = descent->problem;
    for (size_t i = 0; i < count; i++) {
        tt_write_start(problem, i, entrants[i].state);
        memcpy(entrants[i].potentials, holder->potentials,
               problem->right->all.rows * sizeof(double));
    }
    size_t left = play_round(descent, holder, entrants, count,
                             tt_has_many_poses(problem) ? SEARCHING_STEPS : POSE_STEPS);
    for (size_t places = count; places > KEPT_SHARE && left > 0;) {
        places = (places + KEPT_SHARE - 1) / KEPT_SHARE;
        left = play_round(descent, holder, entrants, tt_min(left, places), LATER_STEPS);
    }
    return left > 0 && entrants[0].objective < holder->objective * (1 + HOPELESS_EXCESS);
}

topotip_status tt_choose_minimum(tt_descent *descent, tt_arena *scratch) {
    tt_problem *problem = descent->problem;
    const size_t max_iterations = descent->steps_left, count = tt_count_starts(problem);
    entrant holder = new_entrant(problem, 0, scratch), entrants[TT_MOST_STARTS];
    for (size_t i = 0; i < count; i++)
        entrants[i] = new_entrant(problem, i, scratch);
    if (scratch->failed)
        return TOPOTIP_NO_MEMORY;
    tt_starting_state(problem, descent->state);
    tt_open(descent);
    tt_settle(descent);
    save(descent, &holder);
    if (count > 0 && play_rounds(descent, &holder, entrants, count)) {
        restore(&entrants[0], max_iterations, descent);
        tt_settle(descent);
        if (descent->objective < holder.objective * (1 - CLEAR_GAIN))
            save(descent, &holder);
    }
    restore(&holder, max_iterations, descent);
    return tt_check_cancel(problem->settings->cancel);
}

topotip_status tt_restart_from_product(tt_descent *descent, tt_arena *scratch) {
    tt_problem *problem = descent->problem;
    if (!tt_has_many_poses(problem) || tt_count_starts(problem) == 0)
        return TOPOTIP_OK;
    const size_t max_iterations = descent->steps_left;
    entrant holder = new_entrant(problem, 0, scratch);
    if (scratch->failed)
        return TOPOTIP_NO_MEMORY;
    save(descent, &holder);
    tt_restart_descent(descent, RESTARTED_STEPS);
    tt_starting_state(problem, descent->state);
    tt_open(descent);
    tt_settle(descent);
    if (descent->objective < holder.objective) {
        descent->steps_left = max_iterations;
        tt_settle(descent);
    } else {
        restore(&holder, max_iterations, descent);
    }
    return tt_check_cancel(problem->settings->cancel);
}
