/* Ramps from running sums, against least squares worked out block by block. */
#include "events/ramp.h"
#include "support/clouds.h"

typedef struct column {
    double at[TT_BLOCKS];
} column;

static double product(const tt_window *w, column a, column b) {
    double sum = 0;
    for (size_t i = 0; i < w->count; i++)
        sum += w->blocks[i].points * a.at[i] * b.at[i];
    return sum;
}

static column residual(const tt_window *w, column y, column x) {
    const double slope = product(w, y, x) / product(w, x, x);
    for (size_t i = 0; i < w->count; i++)
        y.at[i] -= slope * x.at[i];
    return y;
}

static column centred(const tt_window *w, column y) {
    column ones;
    for (size_t i = 0; i < TT_BLOCKS; i++)
        ones.at[i] = 1;
    return residual(w, y, ones);
}

static column ramp_of(const tt_window *w, size_t start, size_t end) {
    column x = {{0}};
    for (size_t i = start; i < w->count; i++)
        x.at[i] = i >= end ? 1 : (double)(i - start) / (double)(end - start);
    return centred(w, x);
}

static double explained(const tt_window *w, column y, column x) {
    return pow(product(w, y, x), 2) / product(w, x, x);
}

static column fill_window(uint64_t *seed, tt_window *w) {
    *w = (tt_window){.count = 6 + below(seed, 30), .frames_per_block = 1};
    column y = {{0}};
    for (size_t i = 0; i < w->count; i++) {
        y.at[i] = (i > 0 ? y.at[i - 1] : 5) + uniform(seed) - 0.5;
        w->blocks[i] = (tt_block){.value = y.at[i], .points = 20 + (double)below(seed, 80)};
    }
    return centred(w, y);
}

/* As shares of the whole squared error, so that the weights' unit does not matter. */
TEST(savings_are_those_of_least_squares) {
    uint64_t seed = 1;
    for (int trial = 0; trial < 100; trial++) {
        tt_window w;
        const column y = fill_window(&seed, &w), line = ramp_of(&w, 0, w.count - 1);
        const double total = product(&w, y, y);
        tt_sums sums;
        tt_sum_window(&w, &sums);
        const size_t start = 1 + below(&seed, w.count - 3);
        const size_t end = start + 1 + below(&seed, w.count - 1 - start);
        const column x = ramp_of(&w, start, end);
        assert_near(tt_explained_ss(&sums, (tt_ramp){start, end}) / sums.squares,
                    explained(&w, y, x) / total, 1e-9);
        assert_near(tt_explained_ss_over_line(&sums, (tt_ramp){start, end}) / sums.squares,
                    explained(&w, y, residual(&w, x, line)) / total, 1e-9);
        column episode = {{0}};
        for (size_t i = start; i < end; i++)
            episode.at[i] = 1;
        assert_near(tt_episode_explained_ss(&sums, start, end) / sums.squares,
                    explained(&w, y, centred(&w, episode)) / total, 1e-9);
    }
}

TEST(no_ramp_fits_better_than_the_fitted_one) {
    uint64_t seed = 2;
    for (int trial = 0; trial < 30; trial++) {
        tt_window w;
        const column y = fill_window(&seed, &w);
        tt_sums sums;
        tt_sum_window(&w, &sums);
        const tt_ramp fitted = tt_fit_ramp(&sums);
        const double best = explained(&w, y, ramp_of(&w, fitted.last_old, fitted.first_new));
        for (size_t end = 1; end < w.count; end++)
            for (size_t start = 0; start < end; start++)
                assert_between(explained(&w, y, ramp_of(&w, start, end)) / best, 0, 1 + 1e-8);
    }
}

RUN_TESTS(CASE(savings_are_those_of_least_squares), CASE(no_ramp_fits_better_than_the_fitted_one))
