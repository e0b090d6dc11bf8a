#include "support/clouds.h"
#include "transport/assignment.h"
#include "transport/network_simplex.h"

enum { UNITS = 24 };

/* Deals UNITS to `count` owners, at least one each. */
static void distribute_units(uint64_t *seed, size_t count, size_t *owners, double *masses) {
    memset(masses, 0, UNITS * sizeof *masses);
    for (size_t unit = 0; unit < UNITS; unit++) {
        owners[unit] = unit < count ? unit : below(seed, count);
        masses[owners[unit]] += 1.0 / UNITS;
    }
}

/* With each mass split into equal units, the best coupling is an assignment of those. */
static double best_assignment(tt_matrix gains, const size_t *rows, const size_t *columns) {
    double split[UNITS * UNITS], sum = 0;
    size_t chosen[UNITS];
    for (size_t i = 0; i < LENGTH(split); i++)
        split[i] = tt_row(gains, rows[i / UNITS])[columns[i % UNITS]];
    assert_ok(tt_assign(tt_view(split, UNITS, UNITS), NULL, chosen));
    for (size_t i = 0; i < UNITS; i++)
        sum += split[i * UNITS + chosen[i]] / UNITS;
    return sum;
}

TEST(plans_are_as_good_as_assignments_from_any_earlier_tree) {
    for (uint64_t trial = 0, seed = 1; trial < 200; trial++) {
        size_t owners[2][UNITS];
        double masses[2][UNITS], plan_values[UNITS * UNITS];
        const tt_marginals m = {trial % 9 ? 1 + below(&seed, UNITS) : UNITS,
                                trial % 9 ? 1 + below(&seed, UNITS) : UNITS, masses[0], masses[1],
                                trial % 2 ? UNITS : 7};
        distribute_units(&seed, m.rows, owners[0], masses[0]);
        distribute_units(&seed, m.columns, owners[1], masses[1]);
        tt_arena arena = {0};
        tt_network_simplex plan;
        assert_ok(tt_network_simplex_init(&plan, m, NULL, &arena));
        for (int round = 0; round < 3; round++) {
            sample values = round == 1 ? lattice_points(&seed, m.rows, m.columns, 3)
                                       : box(&seed, m.rows, m.columns);
            const tt_matrix gains = tt_view(values.x, m.rows, m.columns);
            tt_network_simplex_solve(&plan, gains, tt_view(plan_values, m.rows, m.columns));
            double gain = 0, sums[2][UNITS] = {{0}};
            for (size_t i = 0; i < m.rows * m.columns; i++) {
                assert_between(plan_values[i], 0, 1);
                gain += plan_values[i] * values.x[i];
                sums[0][i / m.columns] += plan_values[i];
                sums[1][i % m.columns] += plan_values[i];
            }
            for (size_t i = 0; i < 2 * (size_t)UNITS; i++)
                assert_near(sums[i % 2][i / 2], masses[i % 2][i / 2], 1e-11);
            assert_near(gain, best_assignment(gains, owners[0], owners[1]), 1e-11);
        }
        tt_release(arena);
    }
}

RUN_TESTS(CASE(plans_are_as_good_as_assignments_from_any_earlier_tree))
