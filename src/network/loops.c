/* A loop's prominence is log(death / birth), which no change of size affects. Among N scattered
 * points the largest prominence is narrowly spread about a level that depends on N and the local
 * dimension, and little on the density. A bar counts from 0 to 1 by how far it passes that level.
 * The constants are fitted to uniform clouds, and the tests hold them to that. */
#include <math.h>

#include "base/error.h"
#include "base/numbers.h"
#include "network/network.h"
#include "network/shape.h"

/* In the plane: the level is NOISE_SLOPE log(log N / NOISE_BASE); the count rises over RAMP from
 * MARGIN above it; and a prominence varies between samples by NOISE_SD for noise and by LOOP_SD for
 * a true loop. In d dimensions all shrink as (2 / d)^DIMENSION_POWER. */
static const double NOISE_SLOPE = 0.8, NOISE_BASE = 2.3, MARGIN = 0.05, RAMP = 0.5;
static const double NOISE_SD = 0.11, LOOP_SD = 0.22, DIMENSION_POWER = 0.7, FEWEST_POINTS = 30;

/* Points along a thin curve hardly make noise loops at all. Below a local dimension of THIN the
 * level and the ramp shrink in proportion, down to THINNEST, though the spread does not. */
static const double THIN = 1.7, THINNING_RATE = 1.1, THINNEST = 0.6;

/* What noise loops that are not in this frame add in others. */
static const double LEAST_SD = 0.12;

static double count_of(double excess) {
    return fmin(fmax(excess / RAMP, 0), 1);
}

/* Over a normal error in the prominence, by the three-point Gauss-Hermite rule. */
static double variance_of_count(double excess, double thinness) {
    const double count = count_of(excess),
                 reach = sqrt(3) * (NOISE_SD + count * (LOOP_SD - NOISE_SD)) / thinness;
    const double below = count_of(excess - reach) - count, above = count_of(excess + reach) - count;
    return (below * below + above * above) / 6 - tt_square((below + above) / 6);
}

static void count_loops(const topotip_network *network, double local_dimension,
                        topotip_profile *profile) {
    const double thinness = fmin(fmax(1 - THINNING_RATE * (THIN - local_dimension), THINNEST), 1);
    const double shrink = thinness * pow(2 / fmax(local_dimension, 2), DIMENSION_POWER);
    const double noise =
        NOISE_SLOPE * log(log(fmax((double)network->cloud.count, FEWEST_POINTS)) / NOISE_BASE);
    double count = 0, variance = tt_square(LEAST_SD);
    for (size_t i = 0; i < network->bar_count; i++) {
        const double excess =
            log(network->bars[i].death / network->bars[i].birth) / shrink - noise - MARGIN;
        count += count_of(excess);
        variance += variance_of_count(excess, thinness);
    }
    profile->values[TOPOTIP_LOOPS] = count;
    profile->variances[TOPOTIP_LOOPS] = variance;
}

topotip_status topotip_network_profile(const topotip_network *network, topotip_profile *profile,
                                       topotip_error *error) {
    double local_dimension = 2;
    TT_TRY(tt_explain(tt_measure_shape(&tt_network_of(network)->sorted, profile, &local_dimension),
                      error));
    count_loops(network, local_dimension, profile);
    return TOPOTIP_OK;
}
