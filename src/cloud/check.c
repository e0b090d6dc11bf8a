#include "cloud/check.h"

#include <math.h>

#include "base/error.h"
#include "cloud/space.h"

/* The rounding error of distances computed in single precision, relative to the largest. */
static const double ROUNDING = 1e-6;

/* Distances from inner products, as in |a|^2 + |b|^2 - 2ab, are rounded in their squares. Near 0
 * the root magnifies that, here to a hundredth of the largest distance. */
static const double SQUARES_ROUNDING = 1e-4;

static bool agree(double a, double b, double largest) {
    const double gap = fabs(a - b);
    return gap <= ROUNDING * largest || gap / largest * (a + b) / largest <= SQUARES_ROUNDING;
}

static topotip_status check_symmetry(const double *entries, size_t n, double largest,
                                     topotip_error *error) {
    enum { BAND = 16 }; /* rows at a time, so that each line of the cache is fetched once */
    for (size_t first = 0; first < n; first += BAND)
        for (size_t j = first; j < n; j++)
            for (size_t i = first; i < first + BAND && i <= j; i++) {
                const double mirrored = i == j ? 0 : entries[j * n + i];
                if (entries[i * n + j] != mirrored && !agree(entries[i * n + j], mirrored, largest))
                    return TT_FAIL(error, TOPOTIP_BAD_INPUT,
                                   "entry (%zu, %zu) of the distance matrix, counting from 0, is "
                                   "%.9g, but must be %.9g, %s",
                                   i, j, entries[i * n + j], mirrored,
                                   i == j ? "since it is on the diagonal"
                                          : "like its mirror image");
            }
    return TOPOTIP_OK;
}

static topotip_status check_distances(topotip_cloud cloud, topotip_error *error) {
    const size_t n = cloud.count;
    const double *entries = cloud.coordinates;
    if (cloud.dimension != n)
        return TT_FAIL(error, TOPOTIP_BAD_INPUT,
                       "a distance matrix must be square, but this has %zu rows and %zu columns", n,
                       cloud.dimension);
    if (cloud.box)
        return TT_FAIL(error, TOPOTIP_BAD_SETTING,
                       "a box wraps coordinates, and a distance matrix has none");
    double largest = 0, least = 0;
#pragma omp simd reduction(max : largest) reduction(min : least)
    for (size_t i = 0; i < n * n; i++) {
        largest = entries[i] > largest ? entries[i] : largest;
        least = entries[i] < least ? entries[i] : least;
    }
    for (size_t i = 0; least < 0 && i < n * n; i++)
        if (entries[i] < -ROUNDING * largest)
            return TT_FAIL(error, TOPOTIP_BAD_INPUT,
                           "entry (%zu, %zu) of the distance matrix, counting from 0, is %g, but "
                           "cannot be negative",
                           i / n, i % n, entries[i]);
    return check_symmetry(entries, n, largest, error);
}

static topotip_status check_weights(topotip_cloud cloud, topotip_error *error) {
    bool any_positive = false;
    for (size_t i = 0; i < cloud.count; i++) {
        if (!(cloud.weights[i] >= 0 && isfinite(cloud.weights[i])))
            return TT_FAIL(error, TOPOTIP_BAD_INPUT,
                           "the weight of point %zu is %g, but must be finite and not negative", i,
                           cloud.weights[i]);
        if (cloud.weights[i] > 0)
            any_positive = true;
    }
    if (!any_positive)
        return TT_FAIL(error, TOPOTIP_BAD_INPUT, "every point has a weight of 0");
    return TOPOTIP_OK;
}

/* The volume of the box with its edges scaled to length 1: the root of their Gram determinant. */
static double squareness(const double *box, size_t d) {
    double units[TT_SKEW_DIMENSIONS][TT_SKEW_DIMENSIONS] = {{0}};
    for (size_t i = 0; i < d; i++) {
        double length = 0;
        for (size_t k = 0; k < d; k++)
            length = hypot(length, box[i * d + k]);
        for (size_t k = 0; k < d && length > 0; k++)
            units[i][k] = box[i * d + k] / length;
    }
    const double a = tt_dot(units[0], units[1], d), b = tt_dot(units[0], units[2], d),
                 c = tt_dot(units[1], units[2], d);
    return sqrt(fmax(1 + 2 * a * b * c - a * a - b * b - c * c, 0));
}

static topotip_status check_box(topotip_cloud cloud, topotip_error *error) {
    const size_t d = cloud.dimension;
    for (size_t i = 0; i < d * d; i++)
        if (!(fabs(cloud.box[i]) <= 1e300))
            return TT_FAIL(error, TOPOTIP_BAD_INPUT, "the box has a side of %g", cloud.box[i]);
    if (tt_is_diagonal(cloud.box, d))
        return TOPOTIP_OK;
    if (d > TT_SKEW_DIMENSIONS)
        return TT_FAIL(error, TOPOTIP_BAD_INPUT,
                       "a skew box can have at most %d dimensions, but this has %zu",
                       TT_SKEW_DIMENSIONS, d);
    if (!(squareness(cloud.box, d) > 1e-3))
        return TT_FAIL(error, TOPOTIP_BAD_INPUT, "the box is flat: its edges enclose no volume");
    return TOPOTIP_OK;
}

topotip_status tt_check_values(topotip_cloud cloud, topotip_error *error) {
    if (!cloud.coordinates || cloud.count == 0 || cloud.dimension == 0)
        return TT_FAIL(error, TOPOTIP_BAD_INPUT,
                       "a cloud needs at least one point and one coordinate");
    for (size_t i = 0; i < cloud.count * cloud.dimension; i++)
        if (!(fabs(cloud.coordinates[i]) <= 1e300))
            return TT_FAIL(error, TOPOTIP_BAD_INPUT,
                           "%s %zu of point %zu is %g, but must be finite and at most 1e300 in "
                           "magnitude",
                           cloud.is_distances ? "distance" : "coordinate", i % cloud.dimension,
                           i / cloud.dimension, cloud.coordinates[i]);
    if (cloud.weights)
        TT_TRY(check_weights(cloud, error));
    if (cloud.is_distances)
        return check_distances(cloud, error);
    return cloud.box ? check_box(cloud, error) : TOPOTIP_OK;
}

topotip_status tt_check_cloud(topotip_cloud cloud, topotip_error *error) {
    if (cloud.count > TOPOTIP_MAX_POINTS)
        return TT_ADVISE(error, TOPOTIP_TOO_LARGE, TOPOTIP_TAKE_FEWER_POINTS,
                         "a frame of %zu points is past the limit of %d; keep a few thousand",
                         cloud.count, TOPOTIP_MAX_POINTS);
    return tt_check_values(cloud, error);
}

topotip_status tt_check_open_space(topotip_cloud cloud, const char *work, topotip_error *error) {
    if (cloud.is_distances)
        return TT_FAIL(error, TOPOTIP_BAD_SETTING,
                       "%s needs coordinates in open space, and not a distance matrix", work);
    if (cloud.box)
        return TT_ADVISE(
            error, TOPOTIP_BAD_SETTING, TOPOTIP_LEAVE_OUT_BOX,
            "%s needs coordinates in open space, and not a periodic box; leave the box out", work);
    return tt_check_values(cloud, error);
}
