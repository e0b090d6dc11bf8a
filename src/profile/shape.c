/* Each measure rests on the mean over pairs of some f(u), where u is the pair's squared distance in
 * squared sizes. Such a mean is a U-statistic, so each point's own mean of f gives its sampling
 * variance (Hoeffding, 1948).
 *
 *   size          f = u
 *   compactness   f = 1 / (1 + u)
 *   clumping      f = 1 / (1 + 32 u)
 *   spacing       f = max(c - u, 0), where a share q of the pairs have u < c. The mean of u among
 *                 those is c - mean(f) / q, in which an error in c cancels to first order. */
#include "profile/shape.h"

#include <math.h>

#include "base/error.h"
#include "base/simd.h"
#include "base/work.h"
#include "profile/autocorrelation.h"
#include "profile/quantiles.h"

enum { SIZE, FIRST_AFFINITY, FIRST_SPACING = TOPOTIP_SPACING_4 - TOPOTIP_SIZE };
enum { AFFINITIES = FIRST_SPACING - FIRST_AFFINITY, SPACINGS = TT_PAIR_MEASURES - FIRST_SPACING };

static const double SHARPNESS[AFFINITIES] = {1, 32};
static const double SHARES[SPACINGS] = {1.0 / 4, 1.0 / 16, 1.0 / 64, 1.0 / 256};

/* A spacing that rests on fewer pairs is biased and far from normal, and so is no evidence. */
static const double MIN_PAIRS = 30;

typedef struct pair_sums {
    const tt_sample *sample;
    double pair_mass;   /* of the pairs of different draws */
    double mean_square; /* the squared size */
    double cutoffs[SPACINGS];
    double means[TT_PAIR_MEASURES], mean_squares[TT_PAIR_MEASURES]; /* of f */
    tt_matrix by_point; /* per measure and point, the mean of f over the point's partners */
} pair_sums;

static double mass_of_one_draw(const tt_sample *sample, size_t point) {
    return sample->masses[point] / sample->draws[point];
}

static double mean_square_of(const tt_sample *sample, double pair_mass, double *squares) {
    double sum = 0;
    for (size_t i = 1; i < sample->count && !topotip_is_cancelled(sample->cancel); i++) {
        tt_squared_distances_from(&sample->space, i, 0, i, squares);
        sum += 2 * sample->masses[i] * tt_dot(squares, sample->masses, i);
    }
    return sum / pair_mass;
}

/* Draws that coincide are the closest pairs of all. Where they fill a share, its cutoff is 0. */
static void find_cutoffs(pair_sums *pairs, double *workspace) {
    tt_pair_histogram histogram;
    tt_count_pairs(&pairs->sample->space, pairs->sample->masses, pairs->mean_square,
                   pairs->sample->cancel, workspace, &histogram);
    const double apart = 2 * histogram.total / pairs->pair_mass;
    for (size_t k = 0; k < SPACINGS; k++) {
        const double share = (SHARES[k] - (1 - apart)) / apart;
        pairs->cutoffs[k] =
            share > 0 ? tt_square_at_share(&histogram, share) / pairs->mean_square : 0;
    }
}

/* Writes each measure's sum of f and of f^2 by mass, over one point's partners. The arrays are
 * padded to whole lanes with masses of 0. */
TT_CLONED static void sum_row(const pair_sums *pairs, const double *squares, const double *masses,
                              double *sums, double *sums_of_squares) {
    tt_lanes firsts[TT_PAIR_MEASURES] = {0}, seconds[TT_PAIR_MEASURES] = {0};
    const double inverse = 1 / pairs->mean_square;
    for (size_t j = 0; j < pairs->sample->count; j += TT_LANES) {
        const tt_lanes u = TT_LANES_AT(squares + j) * inverse;
        tt_lanes f[TT_PAIR_MEASURES] = {u};
        for (size_t k = 0; k < AFFINITIES; k++)
            f[FIRST_AFFINITY + k] = 1 / (1 + SHARPNESS[k] * u);
        for (size_t k = 0; k < SPACINGS; k++)
            f[FIRST_SPACING + k] = TT_POSITIVE_PART(pairs->cutoffs[k] - u);
        for (size_t k = 0; k < TT_PAIR_MEASURES; k++) {
            const tt_lanes weighted = f[k] * TT_LANES_AT(masses + j);
            firsts[k] += weighted;
            seconds[k] += weighted * f[k];
        }
    }
    for (size_t k = 0; k < TT_PAIR_MEASURES; k++) {
        sums[k] = TT_SUM_OF(firsts[k]);
        sums_of_squares[k] = TT_SUM_OF(seconds[k]);
    }
}

static topotip_status sum_pairs(pair_sums *pairs, double *squares, double *masses,
                                double *remoteness) {
    const tt_sample *sample = pairs->sample;
    for (size_t i = 0; i < sample->count; i++)
        masses[i] = sample->masses[i];
    for (size_t i = 0; i < sample->count; i++) {
        TT_TRY(tt_check_cancel(sample->cancel));
        if (sample->masses[i] == 0)
            continue;
        double sums[TT_PAIR_MEASURES], sums_of_squares[TT_PAIR_MEASURES];
        tt_squared_distances_from(&sample->space, i, 0, sample->count, squares);
        masses[i] -= mass_of_one_draw(sample, i); /* no draw is its own partner */
        sum_row(pairs, squares, masses, sums, sums_of_squares);
        masses[i] = sample->masses[i];
        remoteness[i] = sums[SIZE];
        for (size_t k = 0; k < TT_PAIR_MEASURES; k++) {
            tt_row(pairs->by_point, k)[i] = sums[k] / (1 - mass_of_one_draw(sample, i));
            pairs->means[k] += sample->masses[i] * sums[k] / pairs->pair_mass;
            pairs->mean_squares[k] += sample->masses[i] * sums_of_squares[k] / pairs->pair_mass;
        }
    }
    return TOPOTIP_OK;
}

/* A measure's value, and for the delta method its derivatives by the mean of its own f and by that
 * of u. They are of its logarithm for the size and the spacings. */
typedef struct estimate {
    double value, by_own, by_size;
} estimate;

static estimate estimate_of(const pair_sums *pairs, size_t k) {
    if (k == SIZE)
        return (estimate){pairs->sample->unit * sqrt(pairs->mean_square), 0.5, 0};
    if (k < FIRST_SPACING) /* -u df/du = f - f^2 */
        return (estimate){pairs->means[k], 1, pairs->means[k] - pairs->mean_squares[k]};
    const double share = SHARES[k - FIRST_SPACING];
    const double square = pairs->cutoffs[k - FIRST_SPACING] - pairs->means[k] / share;
    return square > 0 ? (estimate){sqrt(square), -0.5 / (share * square), -0.5} : (estimate){0};
}

static double variance_of(const pair_sums *pairs, size_t k, estimate e, double *influences) {
    const tt_sample *sample = pairs->sample;
    const double points = 1 / (1 - pairs->pair_mass);
    const double jackknife = 2 / (pairs->pair_mass * sqrt(pairs->pair_mass));
    for (size_t i = 0; i < sample->count; i++)
        influences[i] = jackknife * sample->masses[i] / sqrt(sample->draws[i]) *
                        (e.by_own * (tt_row(pairs->by_point, k)[i] - pairs->means[k]) +
                         e.by_size * (tt_row(pairs->by_point, SIZE)[i] - pairs->means[SIZE]));
    /* In a regular arrangement no point differs from another. Independent points would still vary
     * by the second term of Hoeffding's decomposition. */
    const double pair_variance = pairs->mean_squares[k] - tt_square(pairs->means[k]);
    const double least = 2 * tt_square(e.by_own / points) * pair_variance;
    return fmax(tt_dot(influences, influences, sample->count), least) + pow(points, -4);
}

static double dependence_of(const tt_sample *sample, const double *influences, double *by_row) {
    for (size_t row = 0; row < sample->row_count; row++) {
        const size_t point = sample->point_of_row[row];
        by_row[row] = influences[point] * sqrt(sample->draws[point]) / sample->copies[point];
    }
    return tt_variance_inflation(by_row, sample->row_count);
}

topotip_status tt_measure_shape(const tt_sample *sample, tt_arena *arena, topotip_profile *profile,
                                tt_shape *shape) {
    const double points = tt_effective_points(sample);
    pair_sums pairs = {.sample = sample,
                       .pair_mass = 1 - 1 / points,
                       .by_point = tt_new_matrix(arena, TT_PAIR_MEASURES, sample->count)};
    shape->influences = tt_new_matrix(arena, TT_PAIR_MEASURES, sample->count);
    shape->remoteness = TT_NEW(arena, double, sample->count);
    double *squares = TT_NEW(arena, double, sample->count + TT_LANES);
    double *workspace = TT_NEW(arena, double, sample->row_count + TT_LANES);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    pairs.mean_square = mean_square_of(sample, pairs.pair_mass, squares);
    TT_TRY(tt_check_cancel(sample->cancel));
    if (!isnormal(pairs.mean_square))
        return TOPOTIP_OK;
    find_cutoffs(&pairs, squares);
    TT_TRY(sum_pairs(&pairs, squares, workspace, shape->remoteness));
    for (size_t k = 0; k < TT_PAIR_MEASURES; k++) {
        const estimate e = estimate_of(&pairs, k);
        profile->values[TOPOTIP_SIZE + k] = e.value;
        const double pair_count = points * (points - 1) / 2;
        if (k >= FIRST_SPACING &&
            (e.value == 0 || SHARES[k - FIRST_SPACING] * pair_count < MIN_PAIRS))
            continue;
        double *influences = tt_row(shape->influences, k);
        profile->variances[TOPOTIP_SIZE + k] = variance_of(&pairs, k, e, influences);
        if (sample->is_trajectory && k < FIRST_SPACING)
            profile->dependence =
                fmax(profile->dependence, dependence_of(sample, influences, workspace));
    }
    return TOPOTIP_OK;
}
