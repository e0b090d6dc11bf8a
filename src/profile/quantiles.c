/* A positive double's leading bits rise with its logarithm, so they number the bins: 32 to each
 * doubling, with 1 in the middle. */
#include "profile/quantiles.h"

#include <string.h>

#include "topotip/cancel.h"

enum { DROPPED_BITS = 47, BITS_OF_ONE = 1023 * 32, FIRST_BIN = BITS_OF_ONE - TT_PAIR_BINS / 2 };

static size_t bin_of(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return tt_min(tt_max(bits >> DROPPED_BITS, FIRST_BIN) - FIRST_BIN, TT_PAIR_BINS - 1);
}

static double lower_edge(size_t bin) {
    const uint64_t bits = (uint64_t)(bin + FIRST_BIN) << DROPPED_BITS;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

void tt_count_pairs(const tt_space *space, const double *masses, double middle,
                    const volatile int *cancel, double *workspace, tt_pair_histogram *histogram) {
    *histogram = (tt_pair_histogram){.middle = middle};
    const double inverse = middle > 0 ? 1 / middle : 0;
    for (size_t i = 1; i < space->points.rows && !topotip_is_cancelled(cancel); i++) {
        tt_squared_distances_from(space, i, 0, i, workspace);
        for (size_t j = 0; j < i; j++)
            histogram->bins[bin_of(workspace[j] * inverse)] += masses ? masses[i] * masses[j] : 1;
    }
    for (size_t bin = 0; bin < TT_PAIR_BINS; bin++)
        histogram->total += histogram->bins[bin];
}

double tt_square_at_share(const tt_pair_histogram *histogram, double share) {
    /* Just short of the share, so that rounding never decides whether a bin completes it. */
    double wanted = share * histogram->total * (1 - 1e-9);
    size_t bin = 0;
    for (; bin + 1 < TT_PAIR_BINS && histogram->bins[bin] < wanted; bin++)
        wanted -= histogram->bins[bin];
    const double part = histogram->bins[bin] > 0 ? wanted / histogram->bins[bin] : 0;
    return histogram->middle * (lower_edge(bin) + part * (lower_edge(bin + 1) - lower_edge(bin)));
}
