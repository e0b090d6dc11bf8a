#include "profile/moments.h"

#include <math.h>

/* Up to these many coordinates, every pair and every triple has its moment: 28 and 20 of them. Past
 * that, each is correlated with the next and has only its own skew, which a turn or a mirror image
 * can hardly all leave as they were. */
enum { ALL_PAIRS = 8, ALL_TRIPLES = 4 };

/* The channels of a signal after these have no moments. */
enum { MOST_CHANNELS = 16 };

/* A skew from fewer points is mostly bias. */
static const double MIN_FOR_SKEW = 30;

/* A few successive steps may all be of one size by chance, so they are taken to vary as much as
 * normal ones do. */
static const double LEAST_KURTOSIS = 3;

/* The steps of a straight ramp differ by less than this share of its size, and only by rounding. */
static const double ROUNDING = 1e-6;

static size_t add(topotip_moment *moments, size_t count, topotip_moment moment) {
    if (moments)
        moments[count] = moment;
    return count + 1;
}

static size_t list_fixed_axes(size_t d, topotip_moment *moments) {
    size_t count = 0;
    for (size_t a = 0; a < d; a++)
        count = add(moments, count, (topotip_moment){TOPOTIP_MEAN, 1, {a}});
    for (size_t a = 0; a < d; a++)
        count = add(moments, count, (topotip_moment){TOPOTIP_SPREAD, 1, {a}});
    for (size_t a = 0; a < d; a++)
        for (size_t b = a + 1; b < (d <= ALL_PAIRS ? d : tt_min(a + 2, d)); b++)
            count = add(moments, count, (topotip_moment){TOPOTIP_CORRELATION, 2, {a, b}});
    for (size_t a = 0; a < d; a++) {
        const size_t end = d <= ALL_TRIPLES ? d : a + 1;
        for (size_t b = a; b < end; b++)
            for (size_t c = b; c < end; c++)
                count = add(moments, count, (topotip_moment){TOPOTIP_SKEW, 3, {a, b, c}});
    }
    return count;
}

size_t tt_list_moments(size_t d, bool fixed_axes, size_t channels, topotip_moment *moments) {
    size_t count = fixed_axes ? list_fixed_axes(d, moments) : 0;
    for (size_t k = 0; d >= 2 * channels && k < tt_min(channels, MOST_CHANNELS); k++) {
        const size_t now = d - channels + k, before = now - channels;
        count = add(moments, count, (topotip_moment){TOPOTIP_ROUGHNESS, 2, {before, now}});
        count = add(moments, count, (topotip_moment){TOPOTIP_AUTOCORRELATION, 2, {before, now}});
    }
    return count;
}

static double deviation_of(const tt_pose *pose, size_t axis) {
    double sum = 0;
    for (size_t i = 0; i < pose->centred.rows; i++)
        sum += pose->masses[i] * tt_square(tt_row(pose->centred, i)[axis]);
    return sqrt(sum);
}

/* The mean of a product of standardised coordinates, with the variance of one point's product. For
 * a moment whose deviations are estimated too, that errs on the safe side. */
static topotip_estimate mean_product(const tt_pose *pose, const size_t *axes, size_t count) {
    double deviations[3], mean = 0, mean_square = 0;
    for (size_t k = 0; k < count; k++) {
        deviations[k] = deviation_of(pose, axes[k]);
        if (!isnormal(deviations[k]))
            return (topotip_estimate){0, INFINITY};
    }
    for (size_t i = 0; i < pose->centred.rows; i++) {
        if (pose->masses[i] == 0)
            continue;
        double product = 1;
        for (size_t k = 0; k < count; k++)
            product *= tt_row(pose->centred, i)[axes[k]] / deviations[k];
        mean += pose->masses[i] * product;
        mean_square += pose->masses[i] * product * product;
    }
    /* The last term is for a product that is the same at every point. */
    return (topotip_estimate){mean, fmax(mean_square - mean * mean, 0) + 1 / pose->points};
}

/* The cloud's width across its diagonal, which a trend in the signal leaves alone. */
static topotip_estimate roughness(const tt_pose *pose, const size_t *axes) {
    double squares = 0, fourths = 0;
    for (size_t i = 0; i < pose->centred.rows; i++) {
        const double *point = tt_row(pose->centred, i);
        const double square = tt_square(point[axes[1]] - point[axes[0]]);
        squares += pose->masses[i] * square;
        fourths += pose->masses[i] * square * square;
    }
    if (!isnormal(squares * squares) || sqrt(squares) < ROUNDING * pose->radius)
        return (topotip_estimate){0, INFINITY};
    const double kurtosis = fmax(fourths / (squares * squares), LEAST_KURTOSIS);
    return (topotip_estimate){pose->unit * sqrt(squares), (kurtosis - 1) / 4};
}

/* With the variance for a sample of one point, which the caller divides by their number. */
static topotip_estimate estimate(const tt_pose *pose, topotip_moment moment) {
    if (moment.kind == TOPOTIP_ROUGHNESS)
        return roughness(pose, moment.axes);
    const size_t axis = moment.axes[0];
    const double deviation = pose->unit * deviation_of(pose, axis);
    if (moment.kind == TOPOTIP_MEAN) {
        /* A coordinate that all points share is known to a millionth of the cloud's radius. */
        const double variance = tt_square(fmax(deviation, 1e-6 * pose->unit * pose->radius));
        return (topotip_estimate){pose->centre[axis], isnormal(variance) ? variance : INFINITY};
    }
    if (moment.kind == TOPOTIP_SPREAD) {
        const topotip_estimate square = mean_product(pose, (const size_t[]){axis, axis}, 2);
        const double unbiased = sqrt(pose->points / fmax(pose->points - 1, 1));
        return (topotip_estimate){deviation * unbiased, square.variance / 4};
    }
    topotip_estimate product = mean_product(pose, moment.axes, moment.axis_count);
    if (moment.kind == TOPOTIP_SKEW && pose->points < MIN_FOR_SKEW)
        product.variance = INFINITY;
    return product;
}

void tt_measure_moments(const tt_pose *pose, const topotip_moment *moments, size_t count,
                        topotip_estimate *estimates) {
    for (size_t i = 0; i < count; i++) {
        estimates[i] = estimate(pose, moments[i]);
        estimates[i].variance /= pose->points;
    }
}
