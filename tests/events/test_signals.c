/* The closed forms behind the events, against sums written out in full. */
#include "support/clouds.h"

#include "events/pool.h"
#include "events/ramp.h"

enum { FRAMES = 15 }; /* too few for the family to raise the variances */

TEST(a_contrast_has_the_variance_of_an_autoregression) {
    const double variances[FRAMES] = {4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4};
    const double values[FRAMES] = {0, 1, 0, 1, 0, 1, 9, 9, 5, 6, 5, 6, 5, 6, 5};
    const tt_span before = {0, 6}, after = {8, 15};
    const tt_contrast contrast = tt_compare_spans((tt_signal){values, variances}, before, after);

    /* Eleven steps of size 1, and one imagined at a correlation of a half. */
    const double correlation = 1 - (11 * 0.5 + 2) / (12 * 4), difference = 38.0 / 7 - 0.5;
    double weights[FRAMES] = {0}, variance = 0;
    for (size_t t = 0; t < FRAMES; t++)
        weights[t] = t < before.end ? -1.0 / 6 : t >= after.start ? 1.0 / 7 : 0;
    for (int s = 0; s < FRAMES; s++)
        for (int t = 0; t < FRAMES; t++)
            variance += 4 * weights[s] * weights[t] * pow(correlation, abs(s - t));
    const double t = difference / sqrt(variance), freedom = 31;

    /* Student's tail, by the midpoint rule. */
    const double constant =
        exp(lgamma((freedom + 1) / 2) - lgamma(freedom / 2)) / sqrt(freedom * PI);
    double tail = 0;
    for (int i = 0; i < 20000; i++)
        tail += 2 * constant * pow(1 + pow(t + (i + 0.5) / 1000, 2) / freedom, -(freedom + 1) / 2) /
                1000;
    assert_near(contrast.effect, difference / 2, 1e-14);
    assert_near(tt_p_value(contrast.z, 3), 3 * tail, 0.01 * 3 * tail);
}

TEST(an_exact_ramp_is_found_from_any_guess) {
    double values[FRAMES], variances[FRAMES];
    uint64_t seed = 1;
    for (size_t start = 1; start < FRAMES - 2; start++)
        for (size_t end = start + 1; end < FRAMES - 1; end++) {
            for (size_t t = 0; t < FRAMES; t++) {
                values[t] =
                    3 - 50 * fmin(fmax(((double)t - (double)start) / (double)(end - start), 0), 1);
                variances[t] = 1e-4 * (1 + uniform(&seed));
            }
            tt_arena arena = {0};
            tt_family family;
            assert_ok(
                tt_prepare_family(&(tt_signal){values, variances}, 1, FRAMES, &arena, &family));
            const size_t guess = start + below(&seed, end - start);
            const tt_span window = {0, FRAMES};
            const tt_ramp ramp = tt_fit_ramp(&family, window, (tt_ramp){guess, guess + 1});
            const tt_ramp bounds = tt_ramp_bounds(&family, window, ramp);
            assert_int_equal(bounds.last_old, start);
            assert_int_equal(bounds.first_new, end);
            tt_release(arena);
        }
}

TEST(a_deal_keeps_pairs_apart_and_mixes_the_rest_evenly) {
    enum { DEALS = 6000 };
    double numbers[7] = {0, 1, 2, 3, 4, 5, 6}, in_first[7] = {0};
    const tt_pool pool = {{.coordinates = numbers, .count = 7, .dimension = 1},
                          {3, 4},
                          2}; /* pairs (0, 3) and (1, 4) */
    tt_random random = tt_random_stream(0, 0);
    for (int deal = 0; deal < DEALS; deal++) {
        tt_arena arena = {0};
        topotip_cloud dealt[2];
        assert_ok(tt_deal(&pool, &random, &arena, dealt));
        const double *first = dealt[0].coordinates, *second = dealt[1].coordinates;
        assert_near(first[0] + second[0], 3, 0);
        assert_near(first[1] * second[1], 4, 0);
        for (size_t i = 0; i < 3; i++)
            in_first[(size_t)first[i]] += 1.0 / DEALS;
        tt_release(arena);
    }
    for (size_t i = 0; i < 7; i++)
        assert_near(in_first[i], i == 2 || i > 4 ? 1.0 / 3 : 0.5, 0.03);
}

RUN_TESTS(CASE(a_contrast_has_the_variance_of_an_autoregression),
          CASE(an_exact_ramp_is_found_from_any_guess),
          CASE(a_deal_keeps_pairs_apart_and_mixes_the_rest_evenly))
