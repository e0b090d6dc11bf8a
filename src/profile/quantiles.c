/* A positive double's leading bits rise with its logarithm, so they number the bins: 32 to each
 * doubling, with 1 in the middle. */
#include "profile/quantiles.h"

#include <string.h>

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

void tt_count_pairs(const tt_space *space, const double *masses, double middle, double *spare,
                    tt_pair_histogram *h) {
    *h = (tt_pair_histogram){.middle = middle};
    const double inverse = middle > 0 ? 1 / middle : 0;
    for (size_t i = 1; i < space->points.rows; i++) {
        tt_squared_row(space, i, 0, i, spare);
        for (size_t j = 0; j < i; j++)
            h->bins[bin_of(spare[j] * inverse)] += masses ? masses[i] * masses[j] : 1;
    }
    for (size_t bin = 0; bin < TT_PAIR_BINS; bin++)
        h->total += h->bins[bin];
}

double tt_square_at_share(const tt_pair_histogram *h, double share) {
    /* Just short of the share, so that rounding never decides whether a bin completes it. */
    double wanted = share * h->total * (1 - 1e-9);
    size_t bin = 0;
    for (; bin + 1 < TT_PAIR_BINS && h->bins[bin] < wanted; bin++)
        wanted -= h->bins[bin];
    const double part = h->bins[bin] > 0 ? wanted / h->bins[bin] : 0;
    return h->middle * (lower_edge(bin) + part * (lower_edge(bin + 1) - lower_edge(bin)));
}
