/* The TpOT problem between two networks, and the two exact half-steps that lower its objective.
 *
 * The point coupling's cost depends on the couplings only through a small state: the correlation G
 * of the two kernels' modes (features.h), and the bar-to-bar block of the cycle coupling. */
#ifndef TT_PROBLEM_H
#define TT_PROBLEM_H

#include "transport/cycle_plan.h"
#include "transport/features.h"
#include "transport/point_plan.h"

typedef struct tt_problem {
    const tt_features *left, *right; /* the couplings' rows and columns */
    const topotip_settings *settings;
    double alpha, beta, eps_points, eps_cycles;
    tt_point_plan points;
    tt_cycle_plan cycles;
    size_t state_size;

    tt_matrix signed_correlations; /* scratch space */
    tt_matrix overlaps;            /* of the centred incidences, under the point coupling */
    tt_matrix bar_savings;         /* tt_bar_saving, per pair of bars */
    double unmatched_topo;         /* `topo` if every bar went to the diagonal */
    double geom, topo, hyper;      /* after the last step */
} tt_problem;

/* The two parts of a state. */
static inline tt_matrix tt_correlations_in(const tt_problem *problem, const double *state) {
    return tt_view((double *)state, problem->left->rank, problem->right->rank);
}

static inline tt_matrix tt_matches_in(const tt_problem *problem, const double *state) {
    return tt_view((double *)state + problem->left->rank * problem->right->rank,
                   problem->left->cycles, problem->right->cycles);
}

/* `lender` is as for tt_point_plan_init. */
topotip_status tt_problem_init(tt_problem *problem, const tt_features *left,
                               const tt_features *right, const topotip_settings *settings,
                               const tt_point_plan *lender, tt_arena *arena);

/* Writes the cycles' part of the product coupling's state, which prefers no match. */
void tt_write_product_matches(const tt_problem *problem, double *state);

/* Writes the state of the product coupling, perturbed to break any symmetry that the
 * clouds have. */
void tt_starting_state(tt_problem *problem, double *state);

/* Solves for the point coupling under `state`, then for the cycle coupling under that, and writes
 * their state to `next`. If `simultaneous`, `next` has the cycle coupling that answers the previous
 * point coupling instead, as if both had been solved at once. */
void tt_step(tt_problem *problem, const double *state, tt_sinkhorn_limits limits, bool simultaneous,
             double *next);

/* Sets the point plan's loadings. Times the right side's features, they are minus the gradient of
 * `total` at `state` over `eps`, less what depends on the row or the column alone. */
void tt_load_gains(tt_problem *problem, const double *state, double eps);

/* Takes a point coupling as given, solves for the cycle coupling, and writes their state. */
void tt_set_coupling(tt_problem *problem, tt_matrix coupling, double *state);

/* Whether `geom` is concave in the point coupling. Only distances that are not Euclidean can spoil
 * that. */
bool tt_is_concave(const tt_problem *problem);

/* The sum of the squared correlations in `state`, each with its modes' signs. */
double tt_signed_square(tt_problem *problem, const double *state);

/* An inner product of states, scaled so that a step's squared norm is about the objective's
 * decrease. */
double tt_state_product(const tt_problem *problem, const double *a, const double *b);

double tt_total(const tt_problem *problem);
double tt_objective(const tt_problem *problem);

#endif
