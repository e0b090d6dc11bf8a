#include "profile/strays.h"

#include <math.h>

#include "base/statistics.h"
#include "profile/quantiles.h"

/* The cloud's reach is the distance that this share of pairs are within. It is over a half, so that
 * it spans two clusters, and low enough that a sixth of the points can be strays. */
static const double REACH_SHARE = 2.0 / 3;

/* A far group of more distinct points than this is a cluster. In a small cloud it takes fewer: one
 * point in POINTS_PER_STRAY. */
enum { LARGEST_STRAY_GROUP = 5, POINTS_PER_STRAY = 8 };

/* In reaches from the rest. A Gaussian's tail never gets as far as the first, and the mass fades
 * between the two, so that a point which wanders across makes no step. */
static const double FADE_START = 1.5, FADE_END = 3;

/* Identical rows do not coincide by chance where no other point is near, so they are strays from
 * this many reaches on, if that is also several usual spacings. */
static const double REPEATED_START = 0.5, REPEATED_SPACINGS = 3;

typedef struct scales {
    double reach, spacing, fewest_copies;
} scales;

static scales measure_scales(const tt_sample *sample, double *workspace) {
    scales found = {.fewest_copies = INFINITY};
    for (size_t i = 0; i < sample->count; i++) {
        workspace[i] = tt_neighbours_of(sample, i)->key;
        found.fewest_copies = fmin(found.fewest_copies, sample->copies[i]);
    }
    const double usual_square = tt_median(workspace, sample->count);
    tt_pair_histogram histogram;
    tt_count_pairs(&sample->space, NULL, usual_square, sample->cancel, workspace, &histogram);
    found.reach = sqrt(tt_square_at_share(&histogram, REACH_SHARE));
    found.spacing = sqrt(usual_square);
    return found;
}

static double share_to_keep(const tt_sample *sample, scales cloud, size_t point) {
    const tt_keyed_point *nearest = tt_neighbours_of(sample, point);
    const double gap = sqrt(nearest->key);
    if (sample->copies[point] >= 2 * cloud.fewest_copies && gap > REPEATED_START * cloud.reach &&
        gap > REPEATED_SPACINGS * cloud.spacing)
        return 0;
    const size_t group = tt_min(sample->count / POINTS_PER_STRAY, LARGEST_STRAY_GROUP);
    const double remoteness = sqrt(nearest[group - 1].key) / cloud.reach;
    return tt_clamp((FADE_END - remoteness) / (FADE_END - FADE_START), 0, 1);
}

void tt_downweight_strays(tt_sample *sample, double *workspace) {
    const scales cloud = measure_scales(sample, workspace);
    double total = 0;
    for (size_t i = 0; i < sample->count; i++) {
        workspace[i] = cloud.reach > 0 ? share_to_keep(sample, cloud, i) : 1;
        total += workspace[i] * sample->masses[i];
    }
    if (total == 0)
        return;
    double most_copies = cloud.fewest_copies;
    for (size_t i = 0; i < sample->count; i++) {
        sample->masses[i] *= workspace[i] / total;
        if (workspace[i] >= 0.5)
            continue;
        sample->is_stray[i] = true;
        sample->stray_rows += (size_t)sample->copies[i];
        if (sample->copies[i] > most_copies) {
            most_copies = sample->copies[i];
            sample->repeated_stray = i;
        }
    }
}
