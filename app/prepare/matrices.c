#include "app/prepare/matrices.h"

#include <math.h>

/* Of the diagonal in single precision, as a share of the longest distance. */
static const double DIAGONAL_ROUNDING = 1e-2;

/* Far enough to join nothing early, and near enough not to swamp the frame's scale. */
static double stand_in_for_infinity(const input_frame *frame) {
    return frame->longest_finite > 0 ? 2 * frame->longest_finite : 1;
}

double beyond_finite_distances(const input_frame *frame) {
    if (!frame->has_infinity)
        return INFINITY;
    return (frame->longest_finite + stand_in_for_infinity(frame)) / 2;
}

/* The entry of the upper triangle, or its mirror image in the lower. Always i < j. */
static double *entry_of(double *entries, size_t size, bool upper, size_t i, size_t j) {
    return upper ? &entries[i * size + j] : &entries[j * size + i];
}

/* As numpy.tril and numpy.triu leave the other triangle. */
static bool is_all_zeros(double *entries, size_t size, bool upper) {
    for (size_t i = 0; i < size; i++)
        for (size_t j = i + 1; j < size; j++)
            if (*entry_of(entries, size, upper, i, j) != 0)
                return false;
    return true;
}

static bool check_is_square(const input_frame *frame, topotip_error *error) {
    if (frame->count == frame->width)
        return true;
    const bool is_list = frame->count == 1 || frame->width == 1;
    return BAD_INPUT(
        error, "a distance matrix must be square, but this has %zu rows and %zu columns%s",
        frame->count, frame->width,
        is_list ? "; scipy.spatial.distance.squareform makes one of a list of distances" : "");
}

bool complete_matrix(const input_frame *frame, double *entries, topotip_error *error) {
    if (!check_is_square(frame, error))
        return false;
    const size_t n = frame->count;
    const bool lacks_upper = is_all_zeros(entries, n, true);
    const bool lacks_lower = !lacks_upper && is_all_zeros(entries, n, false);
    for (size_t i = 0; i < n; i++) {
        if (!isfinite(entries[i * n + i]))
            entries[i * n + i] = 0;
        for (size_t j = i + 1; j < n; j++) {
            double *upper = entry_of(entries, n, true, i, j);
            double *lower = entry_of(entries, n, false, i, j);
            if (lacks_upper || isnan(*upper))
                *upper = *lower;
            if (lacks_lower || isnan(*lower))
                *lower = *upper;
            if (isnan(*upper))
                return BAD_INPUT(error,
                                 "entry (%zu, %zu) of the distance matrix, counting from 0, is "
                                 "missing; write inf for items that are never joined",
                                 i, j);
        }
    }
    for (size_t i = 0; i < n * n; i++)
        if (isinf(entries[i]))
            entries[i] = stand_in_for_infinity(frame);
    return true;
}

bool is_distance_matrix(const double *entries, size_t size) {
    double longest = 0;
    for (size_t i = 0; i < size * size; i++)
        longest = fmax(longest, fabs(entries[i]));
    for (size_t i = 0; i < size; i++) {
        if (fabs(entries[i * size + i]) > DIAGONAL_ROUNDING * longest)
            return false;
        for (size_t j = 0; j < i; j++)
            if (fabs(entries[i * size + j] - entries[j * size + i]) > 1e-6 * longest)
                return false;
    }
    return longest > 0;
}
