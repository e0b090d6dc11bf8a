/* The minima are mostly the ways of laying one cloud on the other. Where two axes fix that, the
 * starts are the flips of the two strongest modes, and their exchange. A ball or a periodic box has
 * too many poses to list. There a start lays one large cycle on another, and the pose follows.
 * Three more starts take one cloud for a near copy of the other, as the next frame of a series
 * often is. */
#include "transport/starts.h"

#include <math.h>
#include <string.h>

/* The largest cycles of each side that are paired. */
enum { PAIRED_CYCLES = 4, COPY_STARTS = 3 };
_Static_assert(COPY_STARTS + PAIRED_CYCLES * PAIRED_CYCLES <= TT_MOST_STARTS, "too many starts");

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

static bool has_cycles(const tt_problem *problem) {
    return problem->beta > 0 && problem->left->cycles > 0 && problem->right->cycles > 0;
}

bool tt_has_many_poses(const tt_problem *problem) {
    return !has_poses(problem) || (has_rival(problem->left, 2) && has_rival(problem->right, 2));
}

static size_t count_copy_starts(const tt_problem *problem) {
    return tt_has_many_poses(problem) && (has_poses(problem) || has_cycles(problem)) ? COPY_STARTS
                                                                                     : 0;
}

static bool pairs_cycles(const tt_problem *problem) {
    return tt_has_many_poses(problem) && has_cycles(problem);
}

size_t tt_count_starts(const tt_problem *problem) {
    if (!has_poses(problem))
        return count_copy_starts(problem);
    return count_copy_starts(problem) +
           (pairs_cycles(problem) ? paired_cycles(problem->left) * paired_cycles(problem->right)
                                  : count_poses(problem));
}

static void pair_modes(const tt_problem *problem, size_t a, size_t b, double sign, double *state) {
    const tt_features *left = problem->left, *right = problem->right;
    tt_row(tt_correlations_in(problem, state), mode_at(left, a))[mode_at(right, b)] =
        sign * sqrt(strength_at(left, a) * strength_at(right, b));
}

/* The number's lowest two bits flip the two strongest modes, and its third exchanges them. */
static void write_pose(const tt_problem *problem, size_t number, double *state) {
    for (size_t a = 0; a < tt_min(2, tt_min(problem->left->rank, problem->right->rank)); a++)
        pair_modes(problem, a, number & 4 ? 1 - a : a, (number >> a) & 1 ? -1 : 1, state);
    tt_write_product_matches(problem, state);
}

/* Each mode goes to the one of the same place, since modes are oriented by their skewness. */
static void write_like_modes(const tt_problem *problem, double *state) {
    for (size_t a = 0; a < tt_min(problem->left->rank, problem->right->rank); a++)
        pair_modes(problem, a, a, 1, state);
    tt_write_product_matches(problem, state);
}

/* Each anchor goes to the one of the same place. */
static void write_like_anchors(const tt_problem *problem, double *state) {
    const tt_features *left = problem->left, *right = problem->right;
    const tt_matrix correlations = tt_correlations_in(problem, state);
    const size_t count = tt_min(left->anchor_count, right->anchor_count);
    for (size_t k = 0; k < count; k++) {
        const double *from = tt_row(tt_modes(left, left->all), left->anchors[k]),
                     *to = tt_row(tt_modes(right, right->all), right->anchors[k]);
        for (size_t a = 0; a < correlations.rows; a++)
            for (size_t b = 0; b < correlations.columns; b++)
                tt_row(correlations, a)[b] += from[a] * to[b] / (double)count;
    }
    tt_write_product_matches(problem, state);
}

/* Each cycle goes to the one whose bar is nearest. */
static void write_like_bars(const tt_problem *problem, double *state) {
    const topotip_bar *left = problem->left->network->bars, *right = problem->right->network->bars;
    const tt_matrix matches = tt_matches_in(problem, state);
    for (size_t u = 0; u < matches.rows && matches.columns > 0; u++) {
        size_t nearest = 0;
        double least = INFINITY;
        for (size_t v = 0; v < matches.columns; v++) {
            const double gap =
                tt_in_scales(hypot(left[u].birth - right[v].birth, left[u].death - right[v].death),
                             problem->left->scale);
            if (left[u].dimension == right[v].dimension && gap < least) {
                least = gap;
                nearest = v;
            }
        }
        tt_row(matches, u)[nearest] = tt_bar_mass(&problem->cycles);
    }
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
    void (*const copy_starts[COPY_STARTS])(const tt_problem *, double *) = {
        write_like_modes, write_like_anchors, write_like_bars};
    const size_t copies = count_copy_starts(problem);
    if (number < copies)
        copy_starts[number](problem, state);
    else if (pairs_cycles(problem))
        write_cycle_pair(problem, number - copies, state);
    else
        write_pose(problem, number - copies, state);
}
