/* The paper's Property 1 and Theorems 1 to 4, on seeded random hypergraphs. */
#include "support/clouds.h"

enum { POINTS = 14, CYCLES = 7, TRIALS = 500 };

typedef struct hypergraph {
    double incidence[POINTS][CYCLES];
} hypergraph;

static topotip_entropies entropies_of(const hypergraph *h) {
    const double lengths[CYCLES] = {0};
    const topotip_hypergraph graph = {POINTS, CYCLES, (const double *)h->incidence, lengths};
    topotip_entropies entropies;
    assert_ok(topotip_hypergraph_entropies(graph, 0.25, &entropies, NULL));
    return entropies;
}

static void draw_cycle(uint64_t *seed, hypergraph *h, size_t cycle) {
    for (size_t i = 0; i < POINTS; i++)
        h->incidence[i][cycle] = uniform(seed) < 0.3;
    h->incidence[below(seed, POINTS)][cycle] = 1;
}

/* The last cycle is left empty. */
static hypergraph draw(uint64_t *seed) {
    hypergraph h = {0};
    for (size_t cycle = 1 + below(seed, CYCLES - 1); cycle-- > 0;)
        draw_cycle(seed, &h, cycle);
    return h;
}

typedef struct counts {
    int degrees[POINTS], sizes[CYCLES], total;
} counts;

static counts count(const hypergraph *h) {
    counts c = {0};
    for (size_t i = 0; i < POINTS; i++)
        for (size_t u = 0; u < CYCLES; u++) {
            c.degrees[i] += (int)h->incidence[i][u];
            c.sizes[u] += (int)h->incidence[i][u];
            c.total += (int)h->incidence[i][u];
        }
    return c;
}

/* Returns whether the bound is reached. */
static bool assert_bounded(double nats, double share, const int *weights, size_t length) {
    double active = 0, sum = 0, largest = 0;
    for (size_t i = 0; i < length; i++) {
        active += weights[i] > 0;
        sum += weights[i];
        largest = fmax(largest, weights[i]);
    }
    const bool even = sum == active * largest;
    if (even)
        assert_near(nats, log(active), 1e-14);
    else
        assert_between(nats, 0, log(active) - 1e-6);
    assert_near(share, active > 1 ? nats / log(active) : 0, 1e-14);
    return even;
}

TEST(property_1_the_bound_is_reached_just_when_regular_or_uniform) {
    int regular = 0, uniform_graphs = 0;
    for (uint64_t trial = 0, seed = 1; trial < TRIALS; trial++) {
        const hypergraph h = draw(&seed);
        const counts c = count(&h);
        const topotip_entropies e = entropies_of(&h);
        regular += assert_bounded(e.he_v_nats, e.he_v, c.degrees, POINTS);
        uniform_graphs += assert_bounded(e.he_e_nats, e.he_e, c.sizes, CYCLES);
        assert_near(e.he_sym, 0.25 * e.he_v + 0.75 * e.he_e, 1e-15);
    }
    assert_in_range(regular, 10, TRIALS - 10);
    assert_in_range(uniform_graphs, 10, TRIALS - 10);
}

static long multiplicity(int prime, int number) {
    long power = 0;
    for (; number > 0 && number % prime == 0; number /= prime)
        power++;
    return power;
}

/* Entropy is ln I - (sum of w ln w) / I: a rational combination of the logarithms of primes. Two
 * are equal just when every coefficient is, which is the paper's Diophantine condition. */
static bool exactly_equal(const int *a, int total_a, const int *b, int total_b, size_t length) {
    for (int prime = 2; prime <= total_b; prime++) {
        int divisor = 2;
        while (prime % divisor != 0)
            divisor++;
        long first = total_a * multiplicity(prime, total_a),
             second = total_b * multiplicity(prime, total_b);
        for (size_t i = 0; i < length; i++) {
            first -= a[i] * multiplicity(prime, a[i]);
            second -= b[i] * multiplicity(prime, b[i]);
        }
        if (divisor == prime && first * total_b != second * total_a)
            return false;
    }
    return true;
}

TEST(theorems_1_and_2_a_new_cycle_changes_both_unless_the_primes_agree) {
    int exceptions = 0;
    for (uint64_t trial = 0, seed = 2; trial < TRIALS; trial++) {
        hypergraph h = draw(&seed);
        const counts c = count(&h);
        const topotip_entropies before = entropies_of(&h);
        draw_cycle(&seed, &h, CYCLES - 1);
        const counts c2 = count(&h);
        const topotip_entropies after = entropies_of(&h);
        const bool same_v = exactly_equal(c.degrees, c.total, c2.degrees, c2.total, POINTS);
        const bool same_e = exactly_equal(c.sizes, c.total, c2.sizes, c2.total, CYCLES);
        assert_int_equal(fabs(after.he_v_nats - before.he_v_nats) < 1e-12, same_v);
        assert_int_equal(fabs(after.he_e_nats - before.he_e_nats) < 1e-12, same_e);
        exceptions += same_v + same_e;
    }
    assert_true(exceptions < TRIALS / 50);
}

TEST(theorem_1_has_its_exception_in_a_repeated_cycle) {
    const hypergraph once = {{{1}, {1}, {1}}}, twice = {{{1, 1}, {1, 1}, {1, 1}}};
    assert_near(entropies_of(&twice).he_v_nats, entropies_of(&once).he_v_nats, 1e-15);
    assert_near(entropies_of(&twice).he_e_nats, log(2), 1e-15);
}

TEST(theorem_3_relabelling_changes_nothing) {
    for (uint64_t trial = 0, seed = 3; trial < TRIALS; trial++) {
        const hypergraph h = draw(&seed);
        const sample points = shuffled(&seed, grid(POINTS, 1)),
                     cycles = shuffled(&seed, grid(CYCLES, 1));
        hypergraph relabelled;
        for (size_t i = 0; i < POINTS; i++)
            for (size_t u = 0; u < CYCLES; u++)
                relabelled.incidence[i][u] =
                    h.incidence[(size_t)points.x[2 * i]][(size_t)cycles.x[2 * u]];
        const topotip_entropies a = entropies_of(&h), b = entropies_of(&relabelled);
        assert_near(a.he_v_nats, b.he_v_nats, 1e-14);
        assert_near(a.he_e_nats, b.he_e_nats, 1e-14);
        assert_near(a.he_spectral, b.he_spectral, 1e-12);
    }
}

TEST(theorem_4_the_number_of_bars_bounds_the_hyperedge_entropy) {
    topotip_settings settings = topotip_default_settings();
    settings.cycles = TOPOTIP_ALL_CYCLES;
    for (uint64_t trial = 0, seed = 4; trial < 30; trial++) {
        const sample cloud = box(&seed, 80, 2 + trial % 4);
        topotip_network *network = network_of(&cloud, &settings);
        assert_between(network->entropies.he_e_nats, 1, log((double)network->bar_count));
        topotip_network_free(network);
    }
}

TEST(one_bar_has_no_entropy_and_two_equal_ones_ln_2) {
    const topotip_settings settings = topotip_default_settings();
    const sample one = grid(2, 2), two = grid(3, 2);
    topotip_network *a = network_of(&one, &settings), *b = network_of(&two, &settings);
    assert_near(a->entropies.pe, 0, 0);
    assert_near(a->entropies.he_e, 0, 0);
    assert_near(b->entropies.pe, log(2), 1e-15);
    /* Two squares share a side, so their overlaps [4 2; 2 4] have the eigenvalues 6 and 2. */
    assert_int_equal(b->bars[0].point_count + b->bars[1].point_count, 8);
    assert_near(b->entropies.he_spectral, -0.75 * log2(0.75) - 0.25 * log2(0.25), 1e-14);
    topotip_network_free(a);
    topotip_network_free(b);
}

TEST(a_negative_weight_is_refused) {
    const double incidence[] = {1, -0.5}, length = 1;
    topotip_entropies entropies;
    topotip_error error;
    assert_int_equal(topotip_hypergraph_entropies((topotip_hypergraph){2, 1, incidence, &length},
                                                  0.5, &entropies, &error),
                     TOPOTIP_BAD_INPUT);
    assert_contains(error.message, "-0.5");
}

RUN_TESTS(CASE(property_1_the_bound_is_reached_just_when_regular_or_uniform),
          CASE(theorems_1_and_2_a_new_cycle_changes_both_unless_the_primes_agree),
          CASE(theorem_1_has_its_exception_in_a_repeated_cycle),
          CASE(theorem_3_relabelling_changes_nothing),
          CASE(theorem_4_the_number_of_bars_bounds_the_hyperedge_entropy),
          CASE(one_bar_has_no_entropy_and_two_equal_ones_ln_2), CASE(a_negative_weight_is_refused))
