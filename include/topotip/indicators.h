/* The numbers that a series has for every frame. docs/outputs.md says what each one is. */
#ifndef TOPOTIP_INDICATORS_H
#define TOPOTIP_INDICATORS_H

#include "topotip/network.h"

typedef enum topotip_indicator {
    /* The profile: a frame's own measures, whose sampling errors are known. The first three
     * count what stands out from noise in dimensions 0, 1 and 2. */
    TOPOTIP_CLUSTERS,
    TOPOTIP_LOOPS,
    TOPOTIP_CAVITIES,
    TOPOTIP_SIZE,
    TOPOTIP_COMPACTNESS,
    TOPOTIP_CLUMPING,
    /* The paper's. */
    TOPOTIP_LONGEST_BAR,
    TOPOTIP_GEOM,
    TOPOTIP_TOPO,
    TOPOTIP_HYPER,
    TOPOTIP_TOTAL,
    TOPOTIP_OBJECTIVE,
    TOPOTIP_PE,
    TOPOTIP_HE_V,
    TOPOTIP_HE_E,
    TOPOTIP_HE_SYM,
    TOPOTIP_HE_SPECTRAL,
    TOPOTIP_INDICATORS /* how many there are */
} topotip_indicator;

enum { TOPOTIP_PROFILE_SIZE = TOPOTIP_LONGEST_BAR };

/* Its column in curves.csv, such as "he_sym". */
TOPOTIP_API const char *topotip_indicator_name(topotip_indicator indicator);

/* False for the count of a dimension that the settings leave out. */
TOPOTIP_API bool topotip_is_measured(topotip_indicator indicator, const topotip_settings *settings);

/* By indicator. The variances are those between samples of as many points; that of the size is of
 * its logarithm. */
typedef struct topotip_profile {
    double values[TOPOTIP_PROFILE_SIZE], variances[TOPOTIP_PROFILE_SIZE];
    double
        dependence; /* how many of a trajectory's points tell as much as one independent; else 1 */
} topotip_profile;

/* One pass over the pairs of points. */
TOPOTIP_API topotip_status topotip_network_profile(const topotip_network *network,
                                                   topotip_profile *profile, topotip_error *error);

#endif
