#include "transport/problem.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "transport/bars.h"

/* Mass moved onto the first pair of anchors: far above rounding error, far below sampling noise. */
static const double PERTURBATION = 1e-5;

static void compute_bar_costs(tt_problem *problem) {
    const topotip_network *left = problem->left->network, *right = problem->right->network;
    const double scale = problem->left->scale, mass = tt_bar_mass(&problem->cycles);
    for (size_t u = 0; u < left->bar_count; u++)
        for (size_t v = 0; v < right->bar_count; v++)
            tt_row(problem->bar_savings, u)[v] =
                tt_bar_saving(&left->bars[u], &right->bars[v], scale);
    for (size_t u = 0; u < left->bar_count; u++)
        problem->unmatched_topo += mass * tt_diagonal_cost(&left->bars[u], scale);
    for (size_t v = 0; v < right->bar_count; v++)
        problem->unmatched_topo += mass * tt_diagonal_cost(&right->bars[v], scale);
}

/* Where this is negative, `geom` is convex in their correlation. */
static double eigenvalue_product(const tt_problem *problem, size_t a, size_t b) {
    return problem->left->eigenvalues[a] * problem->right->eigenvalues[b];
}

static void apply_signs(const tt_problem *problem, const double *state, tt_matrix signed_state) {
    for (size_t a = 0; a < signed_state.rows; a++)
        for (size_t b = 0; b < signed_state.columns; b++) {
            const double value = state[a * signed_state.columns + b];
            tt_row(signed_state, a)[b] = eigenvalue_product(problem, a, b) > 0 ? value : -value;
        }
}

bool tt_is_concave(const tt_problem *problem) {
    for (size_t a = 0; a < problem->left->rank; a++)
        for (size_t b = 0; b < problem->right->rank; b++)
            if (eigenvalue_product(problem, a, b) < 0)
                return false;
    return true;
}

double tt_signed_square(tt_problem *problem, const double *state) {
    const tt_matrix signs = problem->signed_correlations;
    apply_signs(problem, state, signs);
    return tt_dot(state, signs.values, signs.rows * signs.columns);
}

topotip_status tt_problem_init(tt_problem *problem, const tt_features *left,
                               const tt_features *right, const topotip_settings *settings,
                               const tt_point_plan *lender, tt_arena *arena) {
    *problem = (tt_problem){
        .settings = settings,
        .left = left,
        .right = right,
        .alpha = settings->alpha,
        .beta = settings->beta,
        .eps_points = settings->eps_points,
        .eps_cycles = settings->eps_cycles,
        .state_size = left->rank * right->rank + left->cycles * right->cycles,
    };
    problem->signed_correlations = tt_new_matrix(arena, left->rank, right->rank);
    problem->overlaps = tt_new_matrix(arena, left->cycles, right->cycles);
    problem->bar_savings = tt_new_matrix(arena, left->cycles, right->cycles);
    TT_TRY(
        tt_cycle_plan_init(&problem->cycles, left->cycles, right->cycles, settings->cancel, arena));
    TT_TRY(tt_point_plan_init(&problem->points, left, right, settings, lender, arena));
    compute_bar_costs(problem);
    return TOPOTIP_OK;
}

/* The mass that the point coupling moves from cycle u to cycle v. */
static double overlap(const tt_problem *problem, size_t u, size_t v) {
    return tt_row(problem->overlaps, u)[v] +
           problem->left->incidence_means[u] * problem->right->incidence_means[v];
}

static void couple_cycles(tt_problem *problem) {
    tt_cycle_plan *plan = &problem->cycles;
    for (size_t u = 0; u < plan->gains.rows; u++)
        for (size_t v = 0; v < plan->gains.columns; v++)
            tt_row(plan->gains, u)[v] = (1 - problem->alpha) * tt_row(problem->bar_savings, u)[v] +
                                        problem->beta * overlap(problem, u, v);
    tt_cycle_plan_solve(plan, problem->eps_cycles);

    double topo = problem->unmatched_topo;
    double hyper = tt_bar_mass(plan) *
                   (problem->left->incidence_energy + problem->right->incidence_energy) / 2;
    for (size_t u = 0; u < plan->gains.rows; u++)
        for (size_t v = 0; v < plan->gains.columns; v++) {
            const double mass = tt_row(plan->coupling, u)[v];
            topo -= mass * tt_row(problem->bar_savings, u)[v];
            hyper -= mass * overlap(problem, u, v);
        }
    problem->topo = fmax(topo, 0);
    problem->hyper = fmax(hyper, 0);
}

static void copy_matches(const tt_problem *problem, double *state) {
    const tt_matrix matches = tt_matches_in(problem, state);
    for (size_t u = 0; u < matches.rows; u++)
        memcpy(tt_row(matches, u), tt_row(problem->cycles.coupling, u),
               matches.columns * sizeof(double));
}

/* From the point coupling's projection to G, the cycle coupling and the three distortions. */
static void read_projection(tt_problem *problem, double *state) {
    const tt_features *left = problem->left, *right = problem->right;
    const tt_matrix projection = problem->points.gibbs.projection;
    const tt_matrix correlations = tt_correlations_in(problem, state);
    tt_product(1, tt_transposed(tt_modes(left, left->all)), tt_modes(right, projection),
               correlations);
    tt_product(1, tt_transposed(tt_incidence(left, left->all)), tt_incidence(right, projection),
               problem->overlaps);
    double shared = tt_signed_square(problem, state);
    for (size_t i = 0; i < projection.rows; i++)
        shared +=
            2 * tt_row(tt_centrality(left->all), i)[0] * tt_row(tt_centrality(projection), i)[0];
    problem->geom =
        fmax(tt_square(left->mean - right->mean) + left->energy + right->energy - 2 * shared, 0);
    couple_cycles(problem);
}

void tt_write_product_matches(const tt_problem *problem, double *state) {
    const tt_matrix matches = tt_matches_in(problem, state);
    for (size_t i = 0; i < matches.rows * matches.columns; i++)
        matches.values[i] = tt_square(tt_bar_mass(&problem->cycles));
}

/* The product coupling projects centred features to 0. On symmetric clouds it is a saddle, which
 * exact steps never leave. Pairing the anchors tips it towards an isometry, if there is one, and
 * needs no random numbers, so rigid motions and units do not change the outcome. */
void tt_starting_state(tt_problem *problem, double *state) {
    const tt_features *left = problem->left, *right = problem->right;
    const tt_matrix projection = problem->points.gibbs.projection;
    memset(projection.values, 0, projection.rows * projection.columns * sizeof(double));
    for (size_t k = 0; k < tt_min(left->anchor_count, right->anchor_count); k++) {
        double *projected = tt_row(projection, left->anchors[k]);
        for (size_t c = 0; c < right->all.columns; c++)
            projected[c] =
                PERTURBATION / (double)(k + 1) * tt_row(right->all, right->anchors[k])[c];
    }
    read_projection(problem, state);
    tt_write_product_matches(problem, state);
}

void tt_load_gains(tt_problem *problem, const double *state, double eps) {
    const tt_features *left = problem->left, *right = problem->right;
    const tt_matrix loadings = problem->points.gibbs.loadings;
    const double geometric = 4 * problem->alpha / eps;
    for (size_t i = 0; i < loadings.rows; i++)
        tt_row(tt_centrality(loadings), i)[0] = geometric * tt_row(tt_centrality(left->all), i)[0];
    apply_signs(problem, state, problem->signed_correlations);
    tt_product(geometric, tt_modes(left, left->all), problem->signed_correlations,
               tt_modes(right, loadings));
    tt_product(problem->beta / eps, tt_incidence(left, left->all), tt_matches_in(problem, state),
               tt_incidence(right, loadings));
}

void tt_set_coupling(tt_problem *problem, tt_matrix coupling, double *state) {
    const tt_matrix features = problem->right->all;
    tt_product(1, coupling, features,
               tt_columns(problem->points.gibbs.projection, 0, features.columns));
    read_projection(problem, state);
    copy_matches(problem, state);
}

void tt_step(tt_problem *problem, const double *state, tt_sinkhorn_limits limits, bool simultaneous,
             double *next) {
    tt_load_gains(problem, state, problem->eps_points);
    tt_point_plan_solve(&problem->points, limits);
    if (simultaneous)
        copy_matches(problem, next);
    read_projection(problem, next);
    if (!simultaneous)
        copy_matches(problem, next);
}

double tt_state_product(const tt_problem *problem, const double *a, const double *b) {
    const size_t modes = problem->left->rank * problem->right->rank;
    /* Half the least curvature of the cycles' entropic term. */
    const double bars = (double)(problem->left->cycles + problem->right->cycles);
    return 2 * problem->alpha * tt_dot(a, b, modes) +
           problem->eps_cycles * bars / 2 *
               tt_dot(a + modes, b + modes, problem->state_size - modes);
}

double tt_total(const tt_problem *problem) {
    return problem->alpha * problem->geom + (1 - problem->alpha) * problem->topo +
           problem->beta * problem->hyper;
}

double tt_objective(const tt_problem *problem) {
    return tt_total(problem) + problem->eps_points * fmax(problem->points.divergence, 0) +
           problem->eps_cycles * fmax(problem->cycles.divergence, 0);
}
