/* What must not matter: row order, units, rigid motions and symmetry. */
#include "support/clouds.h"

static void assert_alike(solved_pair actual, solved_pair expected, double objective_share,
                         double entropy_gap) {
    const topotip_entropies a = actual.target->entropies, b = expected.target->entropies;
    assert_near(a.pe, b.pe, entropy_gap);
    assert_near(a.he_v, b.he_v, entropy_gap);
    assert_near(a.he_e, b.he_e, entropy_gap);
    assert_near(a.he_sym, b.he_sym, entropy_gap);
    assert_near(a.he_spectral, b.he_spectral, entropy_gap);
    const double objective = expected.transport->objective;
    assert_near(actual.transport->objective, objective, objective_share * objective);
    free_pair(actual);
}

static sample draw_cloud(uint64_t *seed, uint64_t kind) {
    const size_t count = 40 + below(seed, 60);
    return kind == 0 ? noisy_ring(seed, count, 0.2) : box(seed, count, 1 + kind);
}

TEST(shuffling_rows_changes_no_bit) {
    const topotip_settings settings = topotip_default_settings();
    for (uint64_t trial = 0, seed = 1; trial < 12; trial++) {
        const sample a = draw_cloud(&seed, trial % 3);
        const sample b = trial < 2   ? grid(6, 6)
                         : trial < 4 ? lattice_points(&seed, 60, 2, 8)
                                     : draw_cloud(&seed, trial % 4);
        const sample a2 = shuffled(&seed, a), b2 = shuffled(&seed, b);
        const solved_pair expected = solve_pair(&a, &b, &settings);
        assert_alike(solve_pair(&a2, &b2, &settings), expected, 0, 0);
        free_pair(expected);
    }
}

TEST(units_change_nothing) {
    const topotip_settings settings = topotip_default_settings();
    const double factors[] = {1e-6, 1e6, 1e-250, 1e250};
    for (uint64_t trial = 0, seed = 2; trial < 16; trial++) {
        const sample a = draw_cloud(&seed, trial % 3),
                     b = trial < 4 ? grid(6, 5) : draw_cloud(&seed, trial % 3);
        const sample a2 = scaled(a, factors[trial % 4]), b2 = scaled(b, factors[trial % 4]);
        const solved_pair expected = solve_pair(&a, &b, &settings);
        assert_alike(solve_pair(&a2, &b2, &settings), expected, 1e-12, 1e-11);
        free_pair(expected);
    }
}

TEST(rigid_motions_change_nothing) {
    const topotip_settings settings = topotip_default_settings();
    for (uint64_t trial = 0, seed = 3; trial < 24; trial++) {
        const sample a = draw_cloud(&seed, trial % 4), b = draw_cloud(&seed, trial % 3);
        const sample a2 = moved(a, 6 * uniform(&seed), -3),
                     b2 = mirrored(moved(b, 6 * uniform(&seed), 100));
        const solved_pair expected = solve_pair(&a, &b, &settings);
        assert_alike(solve_pair(&a2, &b2, &settings), expected, 1e-6, 1e-10);
        free_pair(expected);
    }
}

TEST(the_solver_leaves_the_saddle_of_a_symmetric_cloud) {
    const sample cube = {
        8, 3, {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 0, 1, 1, 0, 1, 0, 1, 1, 1, 1, 1}};
    const sample clouds[] = {polygon(24), polygon(4), polygon(5), polygon(101), grid(2, 1),
                             grid(9, 1),  grid(4, 4), grid(7, 3), cube};
    topotip_settings settings = topotip_default_settings();
    uint64_t seed = 4;
    for (size_t i = 0; i < LENGTH(clouds); i++)
        for (int trial = 0; trial < 6; trial++) {
            const sample copy = shuffled(&seed, moved(clouds[i], trial * uniform(&seed), trial));
            settings.beta = i < 6; /* a grid's cycles depend on how it is turned */
            const solved_pair pair = solve_pair(&clouds[i], &copy, &settings);
            assert_int_equal(pair.transport->stop, TOPOTIP_STOP_CONVERGED);
            assert_between(pair.transport->geom, 0, 0.005);
            if (i == 0)
                assert_near(pair.transport->geom, 0.0022, 0.0001);
            free_pair(pair);
        }
}

RUN_TESTS(CASE(shuffling_rows_changes_no_bit), CASE(units_change_nothing),
          CASE(rigid_motions_change_nothing),
          CASE(the_solver_leaves_the_saddle_of_a_symmetric_cloud))
