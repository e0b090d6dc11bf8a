#include "oracles/reduction.h"

static const sample SQUARE = {4, 2, {0, 0, 1, 0, 1, 1, 0, 1}};

static topotip_network *bars_up_to(const sample *cloud, int dimension, topotip_ties ties,
                                   double threshold) {
    topotip_settings settings = topotip_default_settings();
    settings.cycles = TOPOTIP_ALL_CYCLES;
    settings.dimensions = 1u << dimension;
    settings.ties = ties;
    settings.threshold = threshold;
    return network_of(cloud, &settings);
}

static topotip_network *all_bars(const sample *cloud, topotip_ties ties) {
    return bars_up_to(cloud, 1, ties, INFINITY);
}

/* Every face is in an even number of simplices, and the longest edge is the one that bore the bar.
 */
static void assert_is_cycle(const sample *cloud, double factor, const topotip_bar *bar) {
    bool *odd = calloc(cloud->count, cloud->count);
    const size_t size = (size_t)bar->dimension + 1;
    double longest = 0;
    for (const size_t *s = bar->simplices; s < bar->simplices + size * bar->simplex_count;
         s += size)
        for (size_t a = 0; a < size; a++)
            for (size_t b = a + (size == 3); b < (size == 3 ? 3 : a + 1); b++)
                odd[s[a] * cloud->count + s[b]] ^= true;
    for (const size_t *edge = bar->edges; edge < bar->edges + 2 * bar->edge_count; edge += 2)
        longest = fmax(longest, factor * distance_between(view(cloud), edge[0], edge[1]));
    assert_null(memchr(odd, true, cloud->count * cloud->count));
    assert_near(longest, bar->birth, 1e-12 * longest);
    free(odd);
}

/* The library is given the cloud times `factor`, in which ties are no longer exact. */
static size_t assert_matches_in(int dimension, const sample *cloud, double factor,
                                topotip_ties ties) {
    static textbook_bar expected[MOST_FACES];
    const size_t count = textbook_bars(cloud, dimension, ties, expected);
    const sample given = scaled(*cloud, factor);
    topotip_network *network = bars_up_to(&given, dimension, ties, INFINITY);
    assert_int_equal(network->bar_count, count);
    for (size_t i = 0; i < count; i++) {
        const topotip_bar *bar = &network->bars[i];
        uint64_t rows = 0;
        for (size_t k = 0; k < bar->point_count; k++)
            rows |= (uint64_t)1 << bar->points[k];
        assert_near(bar->birth / factor, expected[i].birth, 1e-12);
        assert_near(bar->death / factor, expected[i].death, 1e-12);
        assert_int_equal(rows, expected[i].rows);
        assert_int_equal(bar->simplex_count, expected[i].simplex_count);
        assert_is_cycle(cloud, factor, bar);
    }
    topotip_network_free(network);
    return count;
}

static size_t assert_matches_textbook(const sample *cloud, double factor, topotip_ties ties) {
    return assert_matches_in(1, cloud, factor, ties);
}

TEST(cavities_match_the_textbook_with_and_without_ties) {
    size_t bars = 0;
    for (uint64_t trial = 0, seed = 4; trial < 90; trial++) {
        const size_t count = 16 + below(&seed, 8), dimension = 3 + below(&seed, 45);
        const sample cloud = trial % 3 == 0   ? box(&seed, count, dimension)
                             : trial % 3 == 1 ? sphere(&seed, count, 3 + trial % 4 * 2)
                                              : lattice_points(&seed, count, 3 + dimension / 4, 2);
        bars += assert_matches_in(2, &cloud, 0.1, TOPOTIP_TIES_GEOMETRIC);
        bars += assert_matches_in(2, &cloud, 0.1, TOPOTIP_TIES_INDEX);
    }
    assert_true(bars > 200);
}

/* Returns how many bars were cut off. */
static size_t assert_cut_at(const sample *cloud, int dimension, topotip_ties ties) {
    topotip_network *whole = bars_up_to(cloud, dimension, ties, INFINITY);
    const double threshold =
        whole->bar_count ? 0.7 * whole->bars[0].birth + 0.3 * whole->bars[0].death : 1;
    topotip_network *cut = bars_up_to(cloud, dimension, ties, threshold);
    double sums[2][3] = {{0}};
    for (size_t side = 0; side < 2; side++) {
        const topotip_network *network = side ? cut : whole;
        for (const topotip_bar *bar = network->bars; bar < network->bars + network->bar_count;
             bar++) {
            if (bar->birth > threshold)
                continue;
            sums[side][0] += bar->birth;
            sums[side][1] += side ? bar->death : fmin(bar->death, threshold);
            sums[side][2] += side ? bar->cut_off : bar->death > threshold;
            if (dimension > 0)
                assert_is_cycle(cloud, 1, bar);
        }
    }
    for (size_t k = 0; k < 3; k++)
        assert_near(sums[1][k], sums[0][k], 1e-10);
    topotip_network_free(whole);
    topotip_network_free(cut);
    return (size_t)sums[1][2];
}

TEST(a_threshold_cuts_off_just_the_bars_that_outlive_it) {
    for (int dimension = 0; dimension < TOPOTIP_DIMENSIONS; dimension++) {
        size_t cut = 0;
        for (uint64_t trial = 0, seed = 5; trial < 12; trial++) {
            const sample cloud =
                trial % 3 ? sphere(&seed, 90, 3 + trial % 3 * 2) : sphere(&seed, 70, 3);
            cut += assert_cut_at(&cloud, dimension, (topotip_ties)(trial % 2));
        }
        assert_true(cut > 20);
    }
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
    assert_contains(error.message, "a frame of 400 points needs about");
}

RUN_TESTS(CASE(cavities_match_the_textbook_with_and_without_ties),
          CASE(a_threshold_cuts_off_just_the_bars_that_outlive_it),
          CASE(random_clouds_match_the_textbook),
          CASE(ties_and_repeats_match_the_textbook_in_any_unit),
          CASE(cycles_close_in_clouds_of_several_words), CASE(a_hexagon_is_one_loop),
          CASE(a_repeated_row_lies_on_its_twins_cycle),
          CASE(a_far_point_or_a_huge_constant_column_costs_no_precision),
          CASE(clouds_without_loops_have_no_bars_and_no_entropy),
          CASE(unusable_clouds_are_refused_with_the_cause))
