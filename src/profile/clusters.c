#include "profile/clusters.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "profile/peaks.h"
#include "profile/watershed.h"

/* In many dimensions noise fills the valley between two groups, so peaks are also sought in the
 * plane of greatest spread. The projection of a curve crosses itself, which makes false peaks. So a
 * score there is lowered by PENALTY_PER_DIMENSION max(FILLING - local dimension, 0). */
static const double FILLING = 2.5, PENALTY_PER_DIMENSION = 5;

/* The standard deviation of a peak's rise (peaks.c) between samples. */
static const double RISE_DEVIATION = 0.35;

/* The peaks at one scale of one view. Those beside the highest are in order of their scores. */
typedef struct peak_ranking {
    const tt_density *kde;
    size_t scale, highest;
    double scores[TOPOTIP_SCORES];
    size_t modes[TOPOTIP_SCORES];
} peak_ranking;

/* The sample's own space, and its plane. */
enum { VIEWS = 2 };

typedef struct peak_views {
    tt_density densities[VIEWS];
    peak_ranking rankings[VIEWS * TT_SCALES];
    size_t view_count, ranking_count;
} peak_views;

static double score_peak(tt_candidate peak) {
    return fmin(tt_score(0, peak), (peak.terms[0] - TT_SMALLEST_CLUSTER) / RISE_DEVIATION);
}

static void insert_peak(peak_ranking *ranking, double score, size_t mode) {
    size_t rank = TOPOTIP_SCORES;
    for (; rank > 0 && ranking->scores[rank - 1] < score; rank--)
        if (rank < TOPOTIP_SCORES)
            ranking->modes[rank] = ranking->modes[rank - 1];
    if (rank < TOPOTIP_SCORES)
        ranking->modes[rank] = mode;
    tt_insert_score(ranking->scores, score);
}

static topotip_status add_view(const tt_sample *sample, tt_density_view view, double penalty,
                               tt_arena *arena, peak_views *found) {
    tt_density *kde = &found->densities[found->view_count++];
    TT_TRY(tt_estimate_density(sample, view, arena, kde));
    peak_ranking *by_scale = found->rankings + found->ranking_count;
    found->ranking_count += kde->scale_count;
    for (size_t scale = 0; scale < kde->scale_count; scale++) {
        by_scale[scale] = (peak_ranking){.kde = kde, .scale = scale};
        tt_clear_scores(by_scale[scale].scores);
    }
    tt_list list = {0};
    const topotip_status status = tt_find_peaks(kde, arena, &list);
    const tt_peak *peaks = list.items;
    for (size_t i = 0; i < list.count; i++) {
        peak_ranking *ranking = &by_scale[peaks[i].scale];
        ranking->highest = peaks[i].highest;
        insert_peak(ranking, score_peak(peaks[i].candidate) - penalty, peaks[i].mode);
    }
    free(list.items);
    return status;
}

static topotip_status add_views(const tt_sample *sample, tt_matrix plane,
                                const topotip_profile *profile, tt_arena *arena,
                                peak_views *found) {
    tt_density_view view = {.size = profile->values[TOPOTIP_SIZE] / sample->unit,
                            .dependence = profile->dependence};
    TT_TRY(add_view(sample, view, 0, arena, found));
    if (!plane.values || sample->space.points.columns <= plane.columns)
        return TOPOTIP_OK;
    double mean_square = 0;
    for (size_t i = 0; i < sample->count; i++)
        mean_square +=
            sample->masses[i] * tt_dot(tt_row(plane, i), tt_row(plane, i), plane.columns);
    view.plane = plane;
    view.size = sqrt(2 * mean_square);
    const double penalty = PENALTY_PER_DIMENSION * fmax(FILLING - tt_local_dimension(sample), 0);
    return add_view(sample, view, penalty, arena, found);
}

/* Writes each point's basin, at the view and scale that shows the faintest cluster most plainly. */
static topotip_status find_basins(const tt_sample *sample, const peak_views *found,
                                  const double *scores, tt_arena *arena, size_t *basins) {
    size_t others = 0; /* than the highest peak */
    while (others < TOPOTIP_SCORES && scores[others] > 0)
        others++;
    if (others == 0)
        return TOPOTIP_OK;
    const peak_ranking *best = found->rankings;
    while (best->scores[others - 1] < scores[others - 1])
        best++;
    const tt_seeds seeds = {
        .scale = best->scale, .highest = best->highest, .modes = best->modes, .count = others};
    return tt_watershed(sample, best->kde, seeds, arena, basins);
}

static void number_by_size(const tt_sample *sample, const size_t *basins, size_t *clusters) {
    tt_keyed_point by_mass[TOPOTIP_SCORES + 1];
    size_t numbers[TOPOTIP_SCORES + 1];
    for (size_t k = 0; k <= TOPOTIP_SCORES; k++)
        by_mass[k] = (tt_keyed_point){0, k};
    for (size_t i = 0; i < sample->count; i++)
        by_mass[basins[i]].key -= sample->masses[i];
    qsort(by_mass, TOPOTIP_SCORES + 1, sizeof *by_mass, tt_by_key);
    for (size_t k = 0; k <= TOPOTIP_SCORES; k++)
        numbers[by_mass[k].row] = k;
    for (size_t row = 0; row < sample->row_count; row++) {
        const size_t point = sample->point_of_row[row];
        clusters[row] = sample->is_stray[point] ? TOPOTIP_NONE : numbers[basins[point]];
    }
}

static topotip_status find_clusters(const tt_sample *sample, tt_matrix plane, tt_arena *arena,
                                    topotip_profile *profile, size_t *clusters) {
    peak_views *found = TT_NEW(arena, peak_views, 1);
    size_t *basins = TT_NEW(arena, size_t, sample->count);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    if (profile->values[TOPOTIP_SIZE] > 0)
        TT_TRY(add_views(sample, plane, profile, arena, found));
    /* The nth cluster has the best score that the nth peak has anywhere. */
    for (size_t i = 0; i < found->ranking_count; i++)
        tt_keep_higher_scores(profile->scores[0], found->rankings[i].scores);
    if (!clusters)
        return TOPOTIP_OK;
    TT_TRY(find_basins(sample, found, profile->scores[0], arena, basins));
    number_by_size(sample, basins, clusters);
    return TOPOTIP_OK;
}

topotip_status tt_find_clusters(const tt_sample *sample, tt_matrix plane, topotip_profile *profile,
                                size_t *clusters) {
    tt_arena arena = {0};
    const topotip_status status = find_clusters(sample, plane, &arena, profile, clusters);
    tt_release(arena);
    return status;
}
