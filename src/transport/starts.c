/* The minima are mostly the ways of laying one cloud on the other. Where two axes fix that, the
 * starts are the flips of the two strongest modes, and their exchange. A ball or a periodic box has
 * too many poses to list. There a start lays one large cycle on another, and the pose follows. */
#include "transport/starts.h"

#include <math.h>
#include <string.h>

/* The largest cycles of each side that are paired. */
enum { PAIRED_CYCLES = 4 };
_Static_assert(PAIRED_CYCLES *PAIRED_CYCLES <= TT_MOST_STARTS, "too many starts");

/* A mode with this share of the strongest's eigenvalue can take its place. */
static const double RIVAL_SHARE = 0.5;

/* The strongest modes, which are at either end of the ascending eigenvalues. */
static size_t mode_at(const tt_features *side, size_t place) {
    const bool are_negative = -side->eigenvalues[0] > side->eigenvalues[side->rank - 1];
    return are_negative ? place : side->rank - 1 - place;
}

static double strength_at(const tt_features *side, size_t place) {
    return place < side->rank ? fabs(side->eigenvalues[mode_at(side, place)]) : 0;
}

static bool has_rival(const tt_features *side, size_t place) {
    return strength_at(side, place) > RIVAL_SHARE * strength_at(side, 0);
}

/* The two sides' strongest modes hold a coupling to themselves from 4 alpha lambda lambda' = eps
 * on, and somewhat earlier with the help of cycles. */
static bool has_poses(const tt_problem *problem) {
    const double product = strength_at(problem->left, 0) * strength_at(problem->right, 0);
    return 4 * problem->alpha * product > problem->eps_points / 2;
}

static size_t count_poses(const tt_problem *problem) {
    if (tt_min(problem->left->rank, problem->right->rank) < 2)
        return 2;
    return has_rival(problem->left, 1) || has_rival(problem->right, 1) ? 8 : 4;
}

static size_t paired_cycles(const tt_features *side) {
    return tt_min(side->cycles, PAIRED_CYCLES);
}

bool tt_starts_from_cycles(const tt_problem *problem) {
    return has_rival(problem->left, 2) && has_rival(problem->right, 2) && problem->beta > 0 &&
           problem->left->cycles > 0 && problem->right->cycles > 0;
}

size_t tt_count_starts(const tt_problem *problem) {
    if (!has_poses(problem))
        return 0;
    return tt_starts_from_cycles(problem)
               ? paired_cycles(problem->left) * paired_cycles(problem->right)
               : count_poses(problem);
}

/* The number's lowest two bits flip the two strongest modes, and its third exchanges them. */
static void write_pose(const tt_problem *problem, size_t number, double *state) {
    const tt_features *left = problem->left, *right = problem->right;
    const tt_matrix correlations = tt_correlations_in(problem, state),
                    matches = tt_matches_in(problem, state);
    for (size_t a = 0; a < tt_min(2, tt_min(left->rank, right->rank)); a++) {
        const size_t b = number & 4 ? 1 - a : a;
        const double sign = (number >> a) & 1 ? -1 : 1;
        tt_row(correlations, mode_at(left, a))[mode_at(right, b)] =
            sign * sqrt(strength_at(left, a) * strength_at(right, b));
    }
    for (size_t i = 0; i < matches.rows * matches.columns; i++)
        matches.values[i] = tt_square(tt_bar_mass(&problem->cycles));
}

/* The cycle that has `place` others with more mass on them, or as much and a longer bar. */
static size_t cycle_at(const tt_features *side, size_t place) {
    const double *masses = side->incidence_means;
    for (size_t u = 0;; u++) {
        size_t larger = 0;
        for (size_t v = 0; v < side->cycles; v++) {
            const double excess = tt_in_scales(masses[v], 1) - tt_in_scales(masses[u], 1);
            if (excess > 0 || (excess == 0 && v < u))
                larger++;
        }
        if (larger == place)
            return u;
    }
}

static void write_cycle_pair(const tt_problem *problem, size_t number, double *state) {
    const size_t count = paired_cycles(problem->right);
    const size_t u = cycle_at(problem->left, number / count),
                 v = cycle_at(problem->right, number % count);
    tt_row(tt_matches_in(problem, state), u)[v] = tt_bar_mass(&problem->cycles);
}

void tt_write_start(const tt_problem *problem, size_t number, double *state) {
    memset(state, 0, problem->state_size * sizeof *state);
    if (tt_starts_from_cycles(problem))
        write_cycle_pair(problem, number, state);
    else
        write_pose(problem, number, state);
}
