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

#include "base/lanes.h"
#include "profile/dependence.h"
#include "profile/quantiles.h"

enum { SIZE, FIRST_AFFINITY, FIRST_SPACING = TOPOTIP_SPACING_4 - TOPOTIP_SIZE };
enum { AFFINITIES = FIRST_SPACING - FIRST_AFFINITY, SPACINGS = TT_PAIR_MEASURES - FIRST_SPACING };

static const double SHARPNESS[AFFINITIES] = {1, 32};
static const double SHARES[SPACINGS] = {1.0 / 4, 1.0 / 16, 1.0 / 64, 1.0 / 256};

/* A spacing that rests on fewer pairs is biased and far from normal, and so is no evidence. */
static const double FEWEST_PAIRS = 30;

typedef struct pair_sums {
    const tt_sample *sample;
    double pair_mass;   /* of the pairs of different draws */
    double mean_square; /* the squared size */
    double cutoffs[SPACINGS];
    double means[TT_PAIR_MEASURES], mean_squares[TT_PAIR_MEASURES]; /* of f */
    tt_matrix by_point; /* per measure and point, the mean of f over the point's partners */
} pair_sums;

static double mass_of_one_draw(const tt_sample *s, size_t point) {
    return s->masses[point] / s->draws[point];
}

static double mean_square_of(const tt_sample *s, double pair_mass, double *squares) {
    double sum = 0;
    for (size_t i = 1; i < s->count; i++) {
        tt_squared_row(&s->space, i, 0, i, squares);
        sum += 2 * s->masses[i] * tt_dot(squares, s->masses, i);
    }
    return sum / pair_mass;
}

/* Draws that coincide are the closest pairs of all. Where they fill a share, its cutoff is 0. */
static void find_cutoffs(pair_sums *p, double *spare) {
    tt_pair_histogram histogram;
    tt_count_pairs(&p->sample->space, p->sample->masses, p->mean_square, spare, &histogram);
    const double apart = 2 * histogram.total / p->pair_mass;
    for (size_t k = 0; k < SPACINGS; k++) {
        const double share = (SHARES[k] - (1 - apart)) / apart;
        p->cutoffs[k] = share > 0 ? tt_square_at_share(&histogram, share) / p->mean_square : 0;
    }
}

/* Writes each measure's sum of f and of f^2 by mass, over one point's partners. The arrays are
 * padded to whole lanes with masses of 0. */
TT_CLONED static void sum_row(const pair_sums *p, const double *squares, const double *masses,
                              double *sums, double *sums_of_squares) {
    tt_lanes firsts[TT_PAIR_MEASURES] = {0}, seconds[TT_PAIR_MEASURES] = {0};
    const double inverse = 1 / p->mean_square;
    for (size_t j = 0; j < p->sample->count; j += TT_LANES) {
        const tt_lanes u = TT_LANES_AT(squares + j) * inverse;
        tt_lanes f[TT_PAIR_MEASURES] = {u};
        for (size_t k = 0; k < AFFINITIES; k++)
            f[FIRST_AFFINITY + k] = 1 / (1 + SHARPNESS[k] * u);
        for (size_t k = 0; k < SPACINGS; k++)
            f[FIRST_SPACING + k] = TT_POSITIVE_PART(p->cutoffs[k] - u);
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

static void sum_pairs(pair_sums *p, double *squares, double *masses, double *remoteness) {
    const tt_sample *s = p->sample;
    for (size_t i = 0; i < s->count; i++)
        masses[i] = s->masses[i];
    for (size_t i = 0; i < s->count; i++) {
        if (s->masses[i] == 0)
            continue;
        double sums[TT_PAIR_MEASURES], sums_of_squares[TT_PAIR_MEASURES];
        tt_squared_row(&s->space, i, 0, s->count, squares);
        masses[i] -= mass_of_one_draw(s, i); /* no draw is its own partner */
        sum_row(p, squares, masses, sums, sums_of_squares);
        masses[i] = s->masses[i];
        remoteness[i] = sums[SIZE];
        for (size_t k = 0; k < TT_PAIR_MEASURES; k++) {
            tt_row(p->by_point, k)[i] = sums[k] / (1 - mass_of_one_draw(s, i));
            p->means[k] += s->masses[i] * sums[k] / p->pair_mass;
            p->mean_squares[k] += s->masses[i] * sums_of_squares[k] / p->pair_mass;
        }
    }
}

/* A measure's value, and the derivatives of its signal by the means of its own f and of u. */
typedef struct estimate {
    double value, by_own, by_size;
} estimate;

static estimate estimate_of(const pair_sums *p, size_t k) {
    if (k == SIZE)
        return (estimate){p->sample->unit * sqrt(p->mean_square), 0.5, 0};
    if (k < FIRST_SPACING) /* -u df/du = f - f^2 */
        return (estimate){p->means[k], 1, p->means[k] - p->mean_squares[k]};
    const double share = SHARES[k - FIRST_SPACING];
    const double square = p->cutoffs[k - FIRST_SPACING] - p->means[k] / share;
    return square > 0 ? (estimate){sqrt(square), -0.5 / (share * square), -0.5} : (estimate){0};
}

static double variance_of(const pair_sums *p, size_t k, estimate e, double *influences) {
    const tt_sample *s = p->sample;
    const double points = 1 / (1 - p->pair_mass);
    const double jackknife = 2 / (p->pair_mass * sqrt(p->pair_mass));
    for (size_t i = 0; i < s->count; i++)
        influences[i] = jackknife * s->masses[i] / sqrt(s->draws[i]) *
                        (e.by_own * (tt_row(p->by_point, k)[i] - p->means[k]) +
                         e.by_size * (tt_row(p->by_point, SIZE)[i] - p->means[SIZE]));
    /* In a regular arrangement no point differs from another. Independent points would still vary
     * by the second term of Hoeffding's decomposition. */
    const double pair_variance = p->mean_squares[k] - tt_square(p->means[k]);
    const double least = 2 * tt_square(e.by_own / points) * pair_variance;
    return fmax(tt_dot(influences, influences, s->count), least) + pow(points, -4);
}

static double dependence_of(const tt_sample *s, const double *influences, double *by_row) {
    for (size_t row = 0; row < s->row_count; row++) {
        const size_t point = s->point_of_row[row];
        by_row[row] = influences[point] * sqrt(s->draws[point]) / s->copies[point];
    }
    return tt_dependence(by_row, s->row_count);
}

topotip_status tt_measure_shape(const tt_sample *s, tt_arena *arena, topotip_profile *profile,
                                tt_shape *shape) {
    const double points = tt_effective_points(s);
    pair_sums p = {.sample = s,
                   .pair_mass = 1 - 1 / points,
                   .by_point = tt_new_matrix(arena, TT_PAIR_MEASURES, s->count)};
    shape->influences = tt_new_matrix(arena, TT_PAIR_MEASURES, s->count);
    shape->remoteness = TT_NEW(arena, double, s->count);
    double *squares = TT_NEW(arena, double, s->count + TT_LANES);
    double *spare = TT_NEW(arena, double, s->row_count + TT_LANES);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    p.mean_square = mean_square_of(s, p.pair_mass, squares);
    if (!isnormal(p.mean_square))
        return TOPOTIP_OK;
    find_cutoffs(&p, squares);
    sum_pairs(&p, squares, spare, shape->remoteness);
    for (size_t k = 0; k < TT_PAIR_MEASURES; k++) {
        const estimate e = estimate_of(&p, k);
        profile->values[TOPOTIP_SIZE + k] = e.value;
        const double pairs = points * (points - 1) / 2;
        if (k >= FIRST_SPACING &&
            (e.value == 0 || SHARES[k - FIRST_SPACING] * pairs < FEWEST_PAIRS))
            continue;
        double *influences = tt_row(shape->influences, k);
        profile->variances[TOPOTIP_SIZE + k] = variance_of(&p, k, e, influences);
        if (s->is_trajectory && k < FIRST_SPACING)
            profile->dependence = fmax(profile->dependence, dependence_of(s, influences, spare));
    }
    return TOPOTIP_OK;
}
