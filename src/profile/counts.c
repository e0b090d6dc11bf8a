#include "profile/counts.h"

#include <math.h>

#include "base/error.h"
#include "cloud/ids.h"
#include "profile/clusters.h"
#include "profile/holes.h"

/* How many points stand in for a cloud whose bars the threshold hides: a few milliseconds' work. */
enum { UNCUT_POINTS = 500, UNCUT_POINTS_H2 = 200 };

/* A floor on a count's standard deviation, for the candidates that other samples have and this
 * lacks. */
static const double MIN_COUNT_DEVIATION = 0.12;

static void score_holes(const topotip_network *network, const tt_sample *sample,
                        topotip_profile *profile) {
    const double local_dimension = tt_local_dimension(sample);
    for (int dimension = 1; dimension < TOPOTIP_DIMENSIONS; dimension++) {
        double scores[TOPOTIP_SCORES];
        tt_clear_scores(scores);
        for (size_t i = 0; i < network->bar_count; i++) {
            const topotip_bar *bar = &network->bars[i];
            if (bar->dimension == dimension)
                tt_insert_score(scores,
                                tt_score(dimension, tt_hole_terms(sample, local_dimension, bar)));
        }
        tt_keep_higher_scores(profile->scores[dimension], scores);
    }
}

/* A threshold shortens some bars and hides others, so that a ring which only grows would seem to
 * vanish. The loops are therefore also sought without it, among as many points as is quick. */
static topotip_status score_uncut_holes(const tt_network *cut, const volatile int *cancel,
                                        tt_arena *arena, topotip_profile *profile) {
    topotip_settings settings = cut->settings;
    settings.threshold = INFINITY;
    settings.cancel = cancel;
    settings.incidence = TOPOTIP_INCIDENCE_BINARY;
    const size_t count = tt_min(cut->sorted.count,
                                settings.dimensions & TOPOTIP_H2 ? UNCUT_POINTS_H2 : UNCUT_POINTS);
    tt_keyed_row *drawn;
    TT_TRY(tt_shuffle_rows(&cut->sorted, NULL, 0, cancel, arena, &drawn));
    size_t *rows = TT_NEW(arena, size_t, count);
    for (size_t i = 0; i < count && !arena->failed; i++)
        rows[i] = drawn[i].row;
    const topotip_cloud cloud = tt_copy_rows(cut->public.cloud, rows, count, arena);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    topotip_network *uncut;
    TT_TRY(topotip_network_create(cloud, &settings, &uncut, NULL));
    tt_sample sample;
    const topotip_status status =
        tt_make_sample(&tt_network_of(uncut)->sorted, cancel, arena, &sample);
    if (status == TOPOTIP_OK)
        score_holes(uncut, &sample, profile);
    topotip_network_free(uncut);
    return status;
}

/* Over a standard normal error in the score, by the three-point Gauss-Hermite rule. */
static double variance_of_soft_count(double score) {
    const double below = tt_soft_count(score - sqrt(3)) - tt_soft_count(score);
    const double above = tt_soft_count(score + sqrt(3)) - tt_soft_count(score);
    return (below * below + above * above) / 6 - tt_square((below + above) / 6);
}

static void sum_scores(int dimension, topotip_profile *profile) {
    double count = dimension == 0 ? 1 : 0, variance = tt_square(MIN_COUNT_DEVIATION);
    for (size_t rank = 0; rank < TOPOTIP_SCORES; rank++) {
        count += tt_soft_count(profile->scores[dimension][rank]);
        variance += variance_of_soft_count(profile->scores[dimension][rank]);
    }
    profile->values[TOPOTIP_CLUSTERS + dimension] = count;
    profile->variances[TOPOTIP_CLUSTERS + dimension] = variance;
}

topotip_status tt_count_features(const tt_network *network, const tt_sample *sample,
                                 tt_matrix plane, topotip_profile *profile, size_t *clusters) {
    for (int dimension = 0; dimension < TOPOTIP_DIMENSIONS; dimension++)
        tt_clear_scores(profile->scores[dimension]);
    TT_TRY(tt_find_clusters(sample, plane, profile, clusters));
    score_holes(&network->public, sample, profile);
    if (isfinite(network->settings.threshold) && network->settings.dimensions != TOPOTIP_H0) {
        tt_arena arena = {0};
        const topotip_status status = score_uncut_holes(network, sample->cancel, &arena, profile);
        tt_release(arena);
        TT_TRY(status);
    }
    for (int dimension = 0; dimension < TOPOTIP_DIMENSIONS; dimension++)
        sum_scores(dimension, profile);
    return TOPOTIP_OK;
}
