#include "profile/counts.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "cloud/ids.h"
#include "profile/holes.h"
#include "profile/peaks.h"

/* In many dimensions noise fills the valley between two groups, so peaks are also sought in the
 * plane of greatest spread. The projection of a curve crosses itself, which makes false peaks. So a
 * score there is lowered by PENALTY_PER_DIMENSION max(FILLING - local dimension, 0). */
static const double FILLING = 2.5, PENALTY_PER_DIMENSION = 5;

/* The standard deviation of a peak's rise (peaks.c) between samples. */
static const double RISE_DEVIATION = 0.35;

/* How many points stand in for a cloud whose bars the threshold hides: a few milliseconds' work. */
enum { UNCUT_POINTS = 500, UNCUT_POINTS_H2 = 200 };

/* A floor on a count's standard deviation, for the candidates that other samples have and this
 * lacks. */
static const double MIN_COUNT_DEVIATION = 0.12;

static double score_peak(tt_candidate peak) {
    return fmin(tt_score(0, peak), (peak.terms[0] - TT_SMALLEST_CLUSTER) / RISE_DEVIATION);
}

/* The nth cluster has the best score that the nth peak has at any scale. */
static topotip_status score_peaks(const tt_sample *sample, tt_density_view search, double penalty,
                                  double *scores) {
    tt_list list = {0};
    tt_arena arena = {0};
    tt_density kde;
    topotip_status status = tt_estimate_density(sample, search, &arena, &kde);
    if (status == TOPOTIP_OK)
        status = tt_find_peaks(&kde, &arena, &list);
    tt_release(arena);
    const tt_peak *peaks = list.items;
    for (size_t scale = 0, i = 0; scale < TT_SCALES; scale++) {
        double at_scale[TOPOTIP_SCORES];
        tt_clear_scores(at_scale);
        for (; i < list.count && peaks[i].scale == scale; i++)
            tt_insert_score(at_scale, score_peak(peaks[i].candidate) - penalty);
        tt_keep_higher_scores(scores, at_scale);
    }
    free(list.items);
    return status;
}

static topotip_status score_clusters(const tt_sample *sample, tt_matrix plane,
                                     topotip_profile *profile) {
    tt_density_view search = {.size = profile->values[TOPOTIP_SIZE] / sample->unit,
                              .dependence = profile->dependence};
    TT_TRY(score_peaks(sample, search, 0, profile->scores[0]));
    if (!plane.values || sample->space.points.columns <= plane.columns)
        return TOPOTIP_OK;
    double mean_square = 0;
    for (size_t i = 0; i < sample->count; i++)
        mean_square +=
            sample->masses[i] * tt_dot(tt_row(plane, i), tt_row(plane, i), plane.columns);
    search.plane = plane;
    search.size = sqrt(2 * mean_square);
    const double penalty = PENALTY_PER_DIMENSION * fmax(FILLING - tt_local_dimension(sample), 0);
    return score_peaks(sample, search, penalty, profile->scores[0]);
}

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
                                 tt_matrix plane, topotip_profile *profile) {
    for (int dimension = 0; dimension < TOPOTIP_DIMENSIONS; dimension++)
        tt_clear_scores(profile->scores[dimension]);
    if (profile->values[TOPOTIP_SIZE] > 0)
        TT_TRY(score_clusters(sample, plane, profile));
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
