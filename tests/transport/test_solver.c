#include "oracles/dense.h"

static sample draw_cloud(uint64_t *seed) {
    const size_t count = 12 + below(seed, 20), dimension = 2 + below(seed, 3);
    return uniform(seed) < 0.5 ? noisy_ring(seed, count, 0.4) : box(seed, count, dimension);
}

static void assert_no_better_step(dense_problem *dense, const topotip_transport *t, double slack) {
    dense_step(dense);
    const dense_values stepped = dense_evaluate(dense);
    /* Where the oracle's Sinkhorn stalls, what it gains by missing the marginals does not count. */
    const double missed = stepped.marginal_error * (1 + t->topo + t->geom);
    assert_between(t->objective - stepped.objective, -slack - missed, 1e-5 * t->objective + missed);
}

/* The reported values are those of the reported couplings, and "converged" means what it says. */
static void assert_minimum_between(topotip_cloud a, topotip_cloud b,
                                   const topotip_settings *settings) {
    const solved_pair pair = solve_clouds(a, b, settings);
    const topotip_transport *t = pair.transport;
    dense_problem *dense = dense_create(pair, settings);
    dense_adopt(dense, t);
    const dense_values values = dense_evaluate(dense);
    assert_int_equal(t->stop, TOPOTIP_STOP_CONVERGED);
    assert_between(values.marginal_error, 0, 1e-4);
    /* The oracle sees the missed marginals, in proportion to the kernel's squares. */
    const double slack = settings->kernel == TOPOTIP_KERNEL_GAUSSIAN ? 1e-5 : 1e-4 * (1 + t->geom);
    assert_near(t->geom, values.geom, slack);
    assert_near(t->topo, values.topo, 1e-7 * (1 + values.topo));
    assert_near(t->hyper, values.hyper, 1e-5);
    assert_near(t->total, values.total, slack + 1e-7 * values.total);
    assert_near(t->objective, values.objective, slack + 1e-7 * values.objective);
    if (settings->eps_points > 0 && settings->eps_cycles > 0)
        assert_no_better_step(dense, t, slack);
    free(dense);
    free_pair(pair);
}

static void assert_true_minimum(const sample *a, const sample *b,
                                const topotip_settings *settings) {
    assert_minimum_between(view(a), view(b), settings);
}

TEST(so_they_are_under_any_kernel_weights_and_dimensions) {
    topotip_settings settings = topotip_default_settings();
    for (uint64_t trial = 0, seed = 7; trial < 36; trial++) {
        const sample a = draw_cloud(&seed), b = draw_cloud(&seed), weights = box(&seed, 64, 1);
        topotip_cloud from = view(&a), to = view(&b);
        from.weights = trial % 2 ? weights.x : NULL;
        to.weights = trial % 4 < 2 ? weights.x + 32 : NULL;
        settings.kernel = (topotip_kernel)(trial % 3);
        settings.dimensions = trial % 5 < 2 ? TOPOTIP_H0 | TOPOTIP_H1 | TOPOTIP_H2 : TOPOTIP_H1;
        settings.incidence = trial % 5 == 4 ? TOPOTIP_INCIDENCE_HARMONIC : TOPOTIP_INCIDENCE_BINARY;
        settings.eps_points = trial < 24 ? 0.003 : trial < 33 ? 0 : 1e-4;
        settings.eps_cycles = trial > 20 && trial < 30 ? 0 : 0.01;
        assert_minimum_between(from, to, &settings);
    }
}

TEST(so_they_are_in_spaces_that_are_not_euclidean) {
    topotip_settings settings = topotip_default_settings();
    const double sides[] = {1, 0, 0.3, 0.9};
    for (uint64_t trial = 0, seed = 8; trial < 24; trial++) {
        const sample a = box(&seed, 20 + trial % 5, 2), b = box(&seed, 24, 2);
        topotip_cloud from = view(&a), to = view(&b);
        from.box = to.box = sides;
        sample matrices[] = {distances_of(from), distances_of(to)};
        for (size_t i = 0; i < 2 * MOST_COORDINATES && trial % 4 == 3; i++) /* no metric at all */
            matrices[i % 2].x[i / 2] = fmod(7 * matrices[i % 2].x[i / 2], 1);
        settings.kernel = (topotip_kernel)(trial % 3);
        settings.eps_points = trial < 16 ? 0.003 : 0;
        assert_minimum_between(trial % 2 ? matrix_view(&matrices[0]) : from,
                               trial % 2 ? matrix_view(&matrices[1]) : to, &settings);
    }
}

TEST(solutions_are_minima_of_the_objective_as_defined) {
    topotip_settings settings = topotip_default_settings();
    for (uint64_t trial = 0, seed = 1; trial < 30; trial++) {
        const sample a = draw_cloud(&seed), b = draw_cloud(&seed);
        settings.cpu = (topotip_cpu)(trial % 3);
        assert_true_minimum(&a, &b, &settings);
    }
}

TEST(so_they_are_under_other_settings) {
    const double weights[][4] = {{0, 1, 0.003, 0.01},  {1, 0, 0.003, 0.01}, {0, 0, 0.003, 0.01},
                                 {0.8, 5, 0.01, 0.1},  {0.5, 1, 1, 1},      {0.5, 1, 1e-4, 0.01},
                                 {0.5, 1, 0.003, 1e-5}};
    topotip_settings settings = topotip_default_settings();
    uint64_t seed = 2;
    for (size_t trial = 0; trial < 2 * LENGTH(weights); trial++) {
        const sample a = draw_cloud(&seed), b = draw_cloud(&seed);
        settings.alpha = weights[trial / 2][0];
        settings.beta = weights[trial / 2][1];
        settings.eps_points = weights[trial / 2][2];
        settings.eps_cycles = weights[trial / 2][3];
        assert_true_minimum(&a, &b, &settings);
    }
}

TEST(so_they_are_at_any_ratio_of_sizes) {
    const topotip_settings settings = topotip_default_settings();
    const double ratios[] = {1e-9, 0.01, 5, 100, 1e6};
    uint64_t seed = 3;
    for (size_t i = 0; i < LENGTH(ratios); i++) {
        const sample a = noisy_ring(&seed, 30, 0.3),
                     b = scaled(noisy_ring(&seed, 36, 0.3), ratios[i]);
        assert_true_minimum(&a, &b, &settings);
    }
}

TEST(so_they_are_where_a_side_has_no_cycles) {
    const topotip_settings settings = topotip_default_settings();
    const sample clouds[] = {
        {1, 2, {3, 4}}, {2, 1, {0, 1}}, {3, 1, {2, 2, 2}}, grid(5, 1), polygon(7)};
    for (size_t a = 0; a < LENGTH(clouds); a++)
        for (size_t b = 0; b < LENGTH(clouds); b++)
            assert_true_minimum(&clouds[a], &clouds[b], &settings);
}

/* The problem is not convex, and the dense solver has one start. */
TEST(the_dense_solver_reaches_the_same_objective_or_a_higher_one) {
    const topotip_settings settings = topotip_default_settings();
    enum { TRIALS = 12 };
    int same = 0;
    for (uint64_t trial = 0, seed = 4; trial < TRIALS; trial++) {
        const sample a = noisy_ring(&seed, 16, 0.4), b = noisy_ring(&seed, 14, 0.6);
        const solved_pair pair = solve_pair(&a, &b, &settings);
        dense_problem *dense = dense_create(pair, &settings);
        for (int step = 0; step < 25; step++)
            dense_step(dense);
        const double ratio = pair.transport->objective / dense_evaluate(dense).objective;
        assert_between(ratio, 0.5, 1.001);
        same += fabs(ratio - 1) < 1e-3;
        free(dense);
        free_pair(pair);
    }
    assert_true(same >= TRIALS / 3);
}

/* The best of all partial matchings of the cycles from `u` on, by trying each. */
// NOLINTNEXTLINE(misc-no-recursion)
static double least_matching_cost(const dense_problem *p, size_t u, unsigned taken) {
    const size_t diagonal = p->right.cycles - 1;
    double least = 0;
    if (u == p->left.cycles - 1) {
        for (size_t v = 0; v < diagonal; v++)
            least += taken >> v & 1 ? 0 : dense_cycle_cost(p, u, v);
        return least;
    }
    least = dense_cycle_cost(p, u, diagonal) + least_matching_cost(p, u + 1, taken);
    for (size_t v = 0; v < diagonal; v++)
        if (!(taken >> v & 1))
            least = fmin(least, dense_cycle_cost(p, u, v) +
                                    least_matching_cost(p, u + 1, taken | 1U << v));
    return least;
}

TEST(cycles_are_matched_at_the_least_cost) {
    topotip_settings settings = topotip_default_settings();
    settings.cycles = 4;
    for (uint64_t trial = 0, seed = 5; trial < 30; trial++) {
        const sample a = draw_cloud(&seed), b = draw_cloud(&seed);
        const solved_pair pair = solve_pair(&a, &b, &settings);
        dense_problem *dense = dense_create(pair, &settings);
        dense_adopt(dense, pair.transport);
        const size_t m = pair.source->bar_count, m2 = pair.target->bar_count;
        double cost = 0;
        for (size_t u = 0; u < m; u++)
            cost += dense_cycle_cost(dense, u, m2);
        for (size_t v = 0; v < m2; v++) {
            const size_t u = pair.transport->partners[v];
            cost += u == TOPOTIP_DIAGONAL
                        ? dense_cycle_cost(dense, m, v)
                        : dense_cycle_cost(dense, u, v) - dense_cycle_cost(dense, u, m2);
        }
        assert_near(cost, least_matching_cost(dense, 0, 0), 1e-5);
        free(dense);
        free_pair(pair);
    }
}

TEST(an_iteration_limit_is_a_result_and_not_a_failure) {
    topotip_settings settings = topotip_default_settings();
    uint64_t seed = 6;
    const sample a = noisy_ring(&seed, 30, 0.3), b = noisy_ring(&seed, 30, 0.3);
    for (settings.max_iterations = 1; settings.max_iterations <= 3; settings.max_iterations++) {
        const solved_pair pair = solve_pair(&a, &b, &settings);
        assert_int_equal(pair.transport->stop, TOPOTIP_STOP_ITERATION_LIMIT);
        assert_int_equal(pair.transport->iterations, settings.max_iterations);
        /* The values are those of the last step's couplings, which meet their marginals. */
        dense_problem *dense = dense_create(pair, &settings);
        dense_adopt(dense, pair.transport);
        const dense_values values = dense_evaluate(dense);
        assert_between(values.marginal_error, 0, 1e-4);
        assert_near(pair.transport->objective, values.objective, 1e-5);
        free(dense);
        free_pair(pair);
    }
}

RUN_TESTS(CASE(so_they_are_under_any_kernel_weights_and_dimensions),
          CASE(so_they_are_in_spaces_that_are_not_euclidean),
          CASE(solutions_are_minima_of_the_objective_as_defined),
          CASE(so_they_are_under_other_settings), CASE(so_they_are_at_any_ratio_of_sizes),
          CASE(so_they_are_where_a_side_has_no_cycles),
          CASE(the_dense_solver_reaches_the_same_objective_or_a_higher_one),
          CASE(cycles_are_matched_at_the_least_cost),
          CASE(an_iteration_limit_is_a_result_and_not_a_failure))
