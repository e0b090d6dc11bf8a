/* Quantiles of the distances between pairs of points, from a histogram, so that no list of the
 * pairs is needed. They are right to about 1%. */
#ifndef TT_QUANTILES_H
#define TT_QUANTILES_H

#include "cloud/space.h"

enum { TT_PAIR_BINS = 2048 };

typedef struct tt_pair_histogram {
    double middle; /* squared distances within a factor of 2^32 of this are resolved */
    double total, bins[TT_PAIR_BINS];
} tt_pair_histogram;

/* Of the pairs of different points, by the product of their masses, which may be NULL for equal
 * ones. `workspace` has a value per point. Stops early once `cancel` is set, so check that
 * afterwards. */
void tt_count_pairs(const tt_space *space, const double *masses, double middle,
                    const volatile int *cancel, double *workspace, tt_pair_histogram *histogram);

/* The squared distance that this share of the pairs are within. */
double tt_square_at_share(const tt_pair_histogram *histogram, double share);

#endif
