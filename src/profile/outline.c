#include "profile/outline.h"

#include <math.h>

#include "base/error.h"
#include "base/random.h"

/* The principal axes are found by subspace iteration on a block of BLOCK vectors, which is exact
 * for up to that many coordinates. Axes that are not separated after ITERATIONS are about equally
 * long. */
enum { BLOCK = 6, ITERATIONS = 8 };

/* Writes unit vectors (block x dimension), the longest axis first. `axes` starts as zeros. */
static topotip_status find_axes(tt_matrix centred, const double *masses, tt_arena *arena,
                                tt_matrix axes) {
    const size_t block = axes.rows, d = axes.columns;
    const tt_matrix places = tt_new_matrix(arena, centred.rows, block);
    const tt_matrix images = tt_new_matrix(arena, block, d),
                    left = tt_new_matrix(arena, block, block);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    tt_random random = tt_random_stream(0, 0);
    const bool spans_all = block == d;
    if (spans_all)
        for (size_t k = 0; k < d; k++) /* the identity */
            tt_row(axes, k)[k] = 1;
    else
        for (size_t i = 0; i < block * d; i++)
            axes.values[i] = tt_normal(&random);
    const int iterations = spans_all ? 1 : ITERATIONS;
    for (int iteration = 0; iteration < iterations; iteration++) {
        tt_product(1, centred, tt_transposed(axes), places);
        for (size_t i = 0; i < places.rows; i++)
            for (size_t k = 0; k < block; k++)
                tt_row(places, i)[k] *= masses[i];
        tt_product(1, tt_transposed(places), centred, images);
        double singular[BLOCK];
        TT_TRY(tt_svd(images, left, singular, axes));
    }
    return TOPOTIP_OK;
}

topotip_status tt_project_on_plane(const tt_sample *sample, tt_arena *arena, tt_matrix *plane) {
    const size_t d = sample->space.points.columns;
    const tt_matrix centred = tt_new_matrix(arena, sample->count, d);
    const tt_matrix axes = tt_new_matrix(arena, tt_min(d, BLOCK), d);
    double *centre = TT_NEW(arena, double, d);
    *plane = tt_new_matrix(arena, sample->count, tt_min(d, 2));
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    tt_find_centre(sample, centre);
    for (size_t i = 0; i < sample->count; i++)
        for (size_t k = 0; k < d; k++)
            tt_row(centred, i)[k] = tt_row(sample->space.points, i)[k] - centre[k];
    TT_TRY(find_axes(centred, sample->masses, arena, axes));
    tt_product(1, centred, tt_transposed(tt_view(axes.values, plane->columns, d)), *plane);
    return TOPOTIP_OK;
}

/* The length is the size of the cloud's projection on its longest axis. */
void tt_measure_length(const tt_sample *sample, tt_matrix plane, const tt_shape *shape,
                       topotip_profile *profile) {
    const double points = profile->effective_points;
    double spread = 0;
    for (size_t i = 0; i < sample->count; i++)
        spread += sample->masses[i] * tt_square(tt_row(plane, i)[0]);
    if (!isnormal(spread))
        return;
    double variance = pow(points, -2), variance_of_ratio = variance;
    for (size_t i = 0; i < sample->count; i++) {
        const double influence = sample->masses[i] / sqrt(sample->draws[i]) *
                                 (tt_square(tt_row(plane, i)[0]) / spread - 1) / 2;
        variance += tt_square(influence);
        variance_of_ratio += tt_square(influence - tt_row(shape->influences, 0)[i]);
    }
    profile->values[TOPOTIP_LENGTH] = sample->unit * sqrt(2 * spread * points / (points - 1));
    profile->values[TOPOTIP_ELONGATION] =
        fmin(profile->values[TOPOTIP_LENGTH] / profile->values[TOPOTIP_SIZE], 1);
    profile->variances[TOPOTIP_LENGTH] = variance;
    profile->variances[TOPOTIP_ELONGATION] = variance_of_ratio;
}

/* One less the coefficient of variation of the points' distances from the centre. A point's mean
 * squared distance to all exceeds its squared distance from the centre by half the mean of all. */
void tt_measure_hollowness(const tt_sample *sample, const tt_shape *shape,
                           topotip_profile *profile) {
    const double excess = tt_dot(sample->masses, shape->remoteness, sample->count) / 2;
    double mean = 0, mean_square = 0;
    for (size_t i = 0; i < sample->count; i++) {
        const double square = fmax(shape->remoteness[i] - excess, 0);
        mean += sample->masses[i] * sqrt(square);
        mean_square += sample->masses[i] * square;
    }
    if (mean_square == 0)
        return;
    /* Over the root mean square, so that it stays between 0 and 1. */
    const double variation = sqrt(fmax(1 - mean * mean / mean_square, 0));
    profile->values[TOPOTIP_HOLLOWNESS] = 1 - variation;
    /* The error of the centre alone gives a ring 0.25 / points. With long tails, the size's
     * variance is the better guide. */
    profile->variances[TOPOTIP_HOLLOWNESS] =
        fmax(0.25 / profile->effective_points, profile->variances[TOPOTIP_SIZE]);
}
