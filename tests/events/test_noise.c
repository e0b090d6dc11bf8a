/* The Kalman filter's odds, against the same likelihoods from dense covariance matrices. */
#include "events/noise.h"
#include "events/noise_models.h"
#include "support/clouds.h"

enum { MOST = 24, Y = 0, ONE, X, COLUMNS };

/* Of an autoregression whose root `a` is single, or double for a smooth one. */
static double correlation(model m, size_t lag) {
    const double a = m.decay, slope = m.smooth ? (1 - a * a) / (1 + a * a) : 0;
    return pow(a, (double)lag) * (1 + slope * (double)lag);
}

static double covariance(model m, const tt_window *w, size_t i, size_t j) {
    double mean_points = 0;
    for (size_t k = 0; k < w->count; k++)
        mean_points += w->blocks[k].points / (double)w->count;
    const double slow = (1 - m.white_share) / (2 - 2 * correlation(m, 1));
    return slow * correlation(m, i > j ? i - j : j - i) +
           (i == j ? m.white_share / 2 * mean_points / w->blocks[i].points : 0);
}

typedef struct whitened {
    size_t count;
    double log_determinant, columns[COLUMNS][MOST];
} whitened;

/* By Cholesky's factor of the covariance of the blocks that are not passed over. */
static whitened whiten(model m, const tt_window *w, const tt_hypothesis *change) {
    whitened out = {0};
    size_t seen[MOST];
    double factor[MOST][MOST];
    for (size_t i = 0; i < w->count; i++)
        if (i < change->masked.start || i >= change->masked.end)
            seen[out.count++] = i;
    for (size_t i = 0; i < out.count; i++) {
        for (size_t j = 0; j <= i; j++) {
            double rest = covariance(m, w, seen[i], seen[j]);
            for (size_t k = 0; k < j; k++)
                rest -= factor[i][k] * factor[j][k];
            factor[i][j] = i == j ? sqrt(rest) : rest / factor[j][j];
        }
        out.log_determinant += 2 * log(factor[i][i]);
        const double row[COLUMNS] = {w->blocks[seen[i]].value, 1, change->form[seen[i]]};
        for (size_t c = 0; c < COLUMNS; c++) {
            out.columns[c][i] = row[c] / factor[i][i];
            for (size_t k = 0; k < i; k++)
                out.columns[c][i] -= factor[i][k] * out.columns[c][k] / factor[i][i];
        }
    }
    return out;
}

static double product(const whitened *d, size_t a, size_t b) {
    double sum = 0;
    for (size_t i = 0; i < d->count; i++)
        sum += d->columns[a][i] * d->columns[b][i];
    return sum;
}

static void regress_out(whitened *d, size_t column, size_t regressor) {
    const double slope = product(d, column, regressor) / product(d, regressor, regressor);
    for (size_t i = 0; i < d->count; i++)
        d->columns[column][i] -= slope * d->columns[regressor][i];
}

static double dense_log_odds(const tt_window *w, const tt_hypothesis *change) {
    double with = 0, without = 0, weights_with = 0, weights_without = 0;
    for (size_t m = 0; m < MODELS; m++) {
        whitened d = whiten(GRID[m], w, change);
        regress_out(&d, Y, ONE);
        regress_out(&d, X, ONE);
        const double total = product(&d, Y, Y), power = -((double)d.count - 1) / 2;
        regress_out(&d, Y, X);
        const double left = product(&d, Y, Y);
        const double common = exp(-d.log_determinant / 2) / sqrt(product(&d, ONE, ONE));
        const double allowed = GRID[m].smooth ? change->memory.smooth : change->memory.rough;
        const double excess = fmax(memory_of(GRID[m]) / allowed - 1, 0);
        const double a = m == 0 ? WHITE_WITH_CHANGE : 1;
        const double b = m == 0 ? WHITE_WITHOUT : exp(-MEMORY_PENALTY * excess);
        with += a * common * pow(left, power) / sqrt(1 + PRIOR_VARIANCE * product(&d, X, X));
        without += b * common * pow(left + (total - left) / change->noisiness, power);
        weights_with += a;
        weights_without += b;
    }
    return log(with / weights_with) - log(without / weights_without);
}

TEST(the_filter_gives_the_odds_of_dense_likelihoods) {
    uint64_t seed = 1;
    for (size_t trial = 0; trial < 60; trial++) {
        tt_window w = {.count = 8 + below(&seed, MOST - 7), .frames_per_block = 1};
        const size_t last_old = 1 + below(&seed, w.count - 5), width = 1 + below(&seed, 3);
        tt_hypothesis change = {.memory = {trial % 2 ? INFINITY : 6, trial % 2 ? INFINITY : 3},
                                .noisiness = 1 + (double)(trial % 3),
                                .masked = {last_old + 1, last_old + width}};
        const double size = 4 * uniform(&seed), memory = uniform(&seed);
        double slow = 0;
        for (size_t i = 0; i < w.count; i++) {
            slow = memory * slow + uniform(&seed) - 0.5;
            change.form[i] = i > last_old;
            w.blocks[i] = (tt_block){.value = 7 + slow + size * change.form[i],
                                     .points = 50 + (double)below(&seed, 100)};
        }
        assert_near(tt_log_odds(&w, &change), dense_log_odds(&w, &change), 1e-6);
    }
}

TEST(a_constant_curve_has_no_odds) {
    tt_window w = {.count = 8, .frames_per_block = 1};
    tt_hypothesis change = {.memory = {INFINITY, INFINITY}, .noisiness = 1};
    for (size_t i = 0; i < w.count; i++) {
        w.blocks[i] = (tt_block){.value = 2, .points = 16};
        change.form[i] = i >= 4;
    }
    assert_true(tt_log_odds(&w, &change) == -INFINITY);
}

RUN_TESTS(CASE(the_filter_gives_the_odds_of_dense_likelihoods), CASE(a_constant_curve_has_no_odds))
