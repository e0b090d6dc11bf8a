/* A bar's prominence is log(death / birth), which no change of size affects. Among N scattered
 * points the largest prominence is narrowly spread about a level that depends on N and the local
 * dimension, and little on the density. A bar counts from 0 to 1 by how far it passes that level.
 * The constants are fitted to featureless clouds, and the tests hold them to that. */
#include <math.h>

#include "base/error.h"
#include "network/network.h"
#include "profile/shape.h"

/* In `home` dimensions the level is slope log(log N / base) + margin, and the count rises over
 * `ramp` from there. A prominence varies between samples by `noise_sd` for noise and by `true_sd`
 * for a true feature. In d dimensions all shrink as (home / d)^power. */
typedef struct calibration {
    double slope, base, margin, ramp, noise_sd, true_sd, home, power;
} calibration;

static const calibration CALIBRATIONS[TOPOTIP_DIMENSIONS] = {
    {1.1, 0.83, 0.35, 0.8, 0.25, 0.4, 1, 0.8},
    {0.8, 2.3, 0.05, 0.5, 0.11, 0.22, 2, 0.7},
    {0.35, 3.15, 0.04, 0.22, 0.04, 0.09, 4.5, 0.5},
};

static const double FEWEST_POINTS = 30;

/* Points along a thin curve hardly make noise loops at all. Below a local dimension of THIN the
 * loops' level and ramp shrink in proportion, down to THINNEST, though the spread does not. */
static const double THIN = 1.7, THINNING_RATE = 1.1, THINNEST = 0.6;

/* What noise bars that are not in this frame add in others. */
static const double LEAST_SD = 0.12;

static double count_of(const calibration *c, double excess) {
    return fmin(fmax(excess / c->ramp, 0), 1);
}

/* Over a normal error in the prominence, by the three-point Gauss-Hermite rule. */
static double variance_of_count(const calibration *c, double excess, double thinness) {
    const double count = count_of(c, excess),
                 reach = sqrt(3) * (c->noise_sd + count * (c->true_sd - c->noise_sd)) / thinness;
    const double below = count_of(c, excess - reach) - count,
                 above = count_of(c, excess + reach) - count;
    return (below * below + above * above) / 6 - tt_square((below + above) / 6);
}

static void count_features(const topotip_network *network, int dimension, double local_dimension,
                           topotip_profile *profile) {
    const calibration *c = &CALIBRATIONS[dimension];
    const double thinness =
        dimension == 1 ? fmin(fmax(1 - THINNING_RATE * (THIN - local_dimension), THINNEST), 1) : 1;
    const double shrink = thinness * pow(c->home / fmax(local_dimension, c->home), c->power);
    const double level =
        c->slope * log(log(fmax((double)network->cloud.count, FEWEST_POINTS)) / c->base) +
        c->margin;
    double count = dimension == 0, variance = tt_square(LEAST_SD); /* k gaps part k + 1 clusters */
    for (const topotip_bar *bar = network->bars; bar < network->bars + network->bar_count; bar++) {
        if (bar->dimension != dimension)
            continue;
        const double excess = bar->prominence / shrink - level;
        count += count_of(c, excess);
        variance += variance_of_count(c, excess, thinness);
    }
    profile->values[TOPOTIP_CLUSTERS + dimension] = count;
    profile->variances[TOPOTIP_CLUSTERS + dimension] = variance;
}

topotip_status topotip_network_profile(const topotip_network *network, topotip_profile *profile,
                                       topotip_error *error) {
    double local_dimension = 2;
    TT_TRY(tt_explain(tt_measure_shape(&tt_network_of(network)->sorted, profile, &local_dimension),
                      error));
    for (int dimension = 0; dimension < TOPOTIP_DIMENSIONS; dimension++)
        count_features(network, dimension, local_dimension, profile);
    return TOPOTIP_OK;
}
