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
    TOPOTIP_SPACING_4,
    TOPOTIP_SPACING_16,
    TOPOTIP_SPACING_64,
    TOPOTIP_SPACING_256,
    TOPOTIP_LENGTH,
    TOPOTIP_ELONGATION,
    TOPOTIP_HOLLOWNESS,
    TOPOTIP_ORDER,
    TOPOTIP_PERSISTENCE,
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

/* False for the count of loops or cavities where the settings leave that dimension out. */
TOPOTIP_API bool topotip_is_measured(topotip_indicator indicator, const topotip_settings *settings);

/* In place of the number of a cluster, a track or a state, where there is none. */
#define TOPOTIP_NONE SIZE_MAX

/* How many candidate features of each dimension a profile scores, and the score of none at all. */
enum { TOPOTIP_SCORES = 24, TOPOTIP_LEAST_SCORE = -4 };

typedef struct topotip_profile {
    /* By indicator. The variances are those between samples of as many points, and are of the
     * logarithm for the size, the spacings, the length, the elongation, the order and the
     * persistence. A measure that this frame cannot give has an infinite one. */
    double values[TOPOTIP_PROFILE_SIZE], variances[TOPOTIP_PROFILE_SIZE];
    /* How many of a trajectory's points tell as much as one independent; else 1. */
    double dependence;
    double effective_points; /* as many distinct points of equal mass would tell as much */
    /* Per dimension, highest first: how far each cluster after the first, loop or cavity stands
     * out from noise, in standard deviations. It is real if that is above 0. */
    double scores[TOPOTIP_DIMENSIONS][TOPOTIP_SCORES];
    /* Rows so far from the rest that the measures leave them out. If some of them are identical,
     * the most that are, and the first of those; else 0 and 0. */
    size_t strays, identical_strays, identical_row;
} topotip_profile;

/* A few passes over the pairs of points. */
TOPOTIP_API topotip_status topotip_network_profile(const topotip_network *network,
                                                   topotip_profile *profile, topotip_error *error);

#endif
