#include "oracles/reduction.h"

static const sample SQUARE = {4, 2, {0, 0, 1, 0, 1, 1, 0, 1}};

static topotip_network *all_bars(const sample *cloud, topotip_ties ties) {
    topotip_settings settings = topotip_default_settings();
    settings.cycles = TOPOTIP_ALL_CYCLES;
    settings.ties = ties;
    return network_of(cloud, &settings);
}

/* Every vertex has even degree, and the longest edge is the one that bore the bar. */
static void assert_is_cycle(const sample *cloud, double factor, const topotip_bar *bar) {
    bool odd[MOST_COORDINATES] = {false};
    double longest = 0;
    for (const size_t *edge = bar->simplices; edge < bar->simplices + 2 * bar->simplex_count;
         edge += 2) {
        odd[edge[0]] ^= true;
        odd[edge[1]] ^= true;
        longest = fmax(longest, factor * distance_between(view(cloud), edge[0], edge[1]));
    }
    assert_null(memchr(odd, true, sizeof odd));
    assert_near(longest, bar->birth, 1e-12 * longest);
}

/* The library is given the cloud times `factor`, in which ties are no longer exact. */
static size_t assert_matches_textbook(const sample *cloud, double factor, topotip_ties ties) {
    static textbook_bar expected[MOST_VERTICES * MOST_VERTICES];
    const size_t count = textbook_bars(cloud, ties, expected);
    const sample given = scaled(*cloud, factor);
    topotip_network *network = all_bars(&given, ties);
    assert_int_equal(network->bar_count, count);
    for (size_t i = 0; i < count; i++) {
        const topotip_bar *bar = &network->bars[i];
        uint64_t rows = 0;
        for (size_t k = 0; k < bar->point_count; k++)
            rows |= (uint64_t)1 << bar->points[k];
        assert_near(bar->birth / factor, expected[i].birth, 1e-12);
        assert_near(bar->death / factor, expected[i].death, 1e-12);
        assert_int_equal(rows, expected[i].rows);
        assert_int_equal(bar->simplex_count, expected[i].edge_count);
        assert_is_cycle(cloud, factor, bar);
    }
    topotip_network_free(network);
    return count;
}

TEST(random_clouds_match_the_textbook) {
    size_t bars = 0;
    for (uint64_t trial = 0, seed = 1; trial < 120; trial++) {
        const size_t count = 4 + below(&seed, 32), dimension = 2 + below(&seed, 12);
        const sample cloud =
            trial % 3 ? box(&seed, count, dimension) : noisy_ring(&seed, count, 0.5);
        bars += assert_matches_textbook(&cloud, 1, TOPOTIP_TIES_GEOMETRIC);
        bars += assert_matches_textbook(&cloud, 1, TOPOTIP_TIES_INDEX);
    }
    assert_true(bars > 1000);
}

TEST(ties_and_repeats_match_the_textbook_in_any_unit) {
    const double factors[] = {1, 0.1, 3e-200, 7e200};
    size_t bars = 0;
    for (uint64_t trial = 0, seed = 2; trial < 240; trial++) {
        const size_t count = 4 + below(&seed, 36), dimension = 2 + below(&seed, 5);
        const sample cloud =
            lattice_points(&seed, count, dimension, 2 + below(&seed, 12 / dimension));
        bars += assert_matches_textbook(&cloud, factors[trial % 4], TOPOTIP_TIES_GEOMETRIC);
        bars += assert_matches_textbook(&cloud, factors[trial % 4], TOPOTIP_TIES_INDEX);
    }
    assert_true(bars > 1000);
}

TEST(cycles_close_in_clouds_of_several_words) {
    uint64_t seed = 3;
    const sample cloud = box(&seed, 300, 4);
    topotip_network *geometric = all_bars(&cloud, TOPOTIP_TIES_GEOMETRIC);
    topotip_network *index = all_bars(&cloud, TOPOTIP_TIES_INDEX);
    assert_true(geometric->bar_count > 100);
    assert_int_equal(geometric->bar_count, index->bar_count);
    for (size_t i = 0; i < index->bar_count; i++) {
        assert_near(geometric->bars[i].death, index->bars[i].death, 0);
        assert_is_cycle(&cloud, 1, &geometric->bars[i]);
        assert_is_cycle(&cloud, 1, &index->bars[i]);
    }
    topotip_network_free(geometric);
    topotip_network_free(index);
}

static void assert_one_loop_through_all(const sample *cloud, double death, size_t edges) {
    for (topotip_ties ties = 0; ties <= TOPOTIP_TIES_INDEX; ties++) {
        topotip_network *network = all_bars(cloud, ties);
        assert_int_equal(network->bar_count, 1);
        assert_near(network->bars[0].birth, 1, 1e-15);
        assert_near(network->bars[0].death, death, 1e-15);
        assert_int_equal(network->bars[0].point_count, cloud->count);
        assert_int_equal(network->bars[0].simplex_count, edges);
        assert_is_cycle(cloud, 1, &network->bars[0]);
        topotip_network_free(network);
    }
}

TEST(a_hexagon_is_one_loop) {
    const sample hexagon = polygon(6);
    assert_one_loop_through_all(&hexagon, sqrt(3), 6);
}

TEST(a_repeated_row_lies_on_its_twins_cycle) {
    const sample repeated = {5, 2, {0, 0, -0.0, 0, 1, 0, 1, 1, 0, 1}};
    assert_one_loop_through_all(&SQUARE, sqrt(2), 4);
    assert_one_loop_through_all(&repeated, sqrt(2), 4);
}

TEST(a_far_point_or_a_huge_constant_column_costs_no_precision) {
    const sample far = {
        5, 3, {-1e15, 0, 1e300, 0.1, 0, 1e300, 1.1, 0, 1e300, 1.1, 1, 1e300, 0.1, 1, 1e300}};
    topotip_network *network = all_bars(&far, TOPOTIP_TIES_GEOMETRIC);
    assert_int_equal(network->bar_count, 1);
    assert_near(network->bars[0].death, sqrt(2), 1e-15);
    topotip_network_free(network);
}

TEST(clouds_without_loops_have_no_bars_and_no_entropy) {
    const sample clouds[] = {{1, 2, {3, 4}}, {2, 1, {0, 1}}, {3, 1, {2, 2, 2}}, grid(5, 1)};
    for (size_t i = 0; i < LENGTH(clouds); i++) {
        topotip_network *network = all_bars(&clouds[i], TOPOTIP_TIES_GEOMETRIC);
        const topotip_entropies e = network->entropies;
        assert_int_equal(network->bar_count, 0);
        assert_near(fabs(e.pe) + fabs(e.he_v) + fabs(e.he_e) + fabs(e.he_sym) + fabs(e.he_spectral),
                    0, 0);
        topotip_network_free(network);
    }
}

TEST(unusable_clouds_are_refused_with_the_cause) {
    topotip_settings settings = topotip_default_settings();
    topotip_network *network;
    topotip_error error;
    sample cloud = SQUARE;
    cloud.x[5] = NAN;
    assert_int_equal(topotip_network_create(view(&cloud), &settings, &network, &error),
                     TOPOTIP_BAD_INPUT);
    assert_contains(error.message, "coordinate 1 of point 2");
    assert_null(network);
    cloud = grid(20, 20);
    settings.memory_limit = 640000;
    assert_int_equal(topotip_network_create(view(&cloud), &settings, &network, &error),
                     TOPOTIP_TOO_LARGE);
    assert_contains(error.message, "at most 200 points");
}

RUN_TESTS(CASE(random_clouds_match_the_textbook),
          CASE(ties_and_repeats_match_the_textbook_in_any_unit),
          CASE(cycles_close_in_clouds_of_several_words), CASE(a_hexagon_is_one_loop),
          CASE(a_repeated_row_lies_on_its_twins_cycle),
          CASE(a_far_point_or_a_huge_constant_column_costs_no_precision),
          CASE(clouds_without_loops_have_no_bars_and_no_entropy),
          CASE(unusable_clouds_are_refused_with_the_cause))
