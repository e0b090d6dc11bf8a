/* Of the features in the frame that has more, it is the one whose points changed most. */
#include "location/feature.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "network/network.h"
#include "profile/holes.h"
#include "series/source.h"

/* The largest cluster is taken to be the one that stayed, unless it changed this much more. */
static const double LARGEST_STAYS = 2;

static size_t changed_cluster(const topotip_row *row, const double *scores) {
    double sums[TOPOTIP_SCORES + 1] = {0}, counts[TOPOTIP_SCORES + 1] = {0};
    for (size_t i = 0; i < row->network->cloud.count; i++)
        if (row->clusters[i] != TOPOTIP_NONE) {
            sums[row->clusters[i]] += scores[i];
            counts[row->clusters[i]]++;
        }
    if (counts[1] == 0)
        return TOPOTIP_NONE;
    sums[0] /= LARGEST_STAYS;
    size_t best = 1;
    for (size_t k = 0; k <= TOPOTIP_SCORES; k++)
        if (counts[k] > 0 && sums[k] / counts[k] > sums[best] / counts[best])
            best = k;
    return best;
}

static double mean_score(const topotip_bar *bar, const double *scores) {
    double sum = 0;
    for (size_t i = 0; i < bar->point_count; i++)
        sum += scores[bar->points[i]];
    return sum / (double)bar->point_count;
}

/* Among the bars that add to the count of that dimension. Writes TOPOTIP_NONE if there are none, as
 * where a threshold hides them. */
static topotip_status find_changed_bar(const topotip_network *network, int dimension,
                                       const double *scores, const volatile int *cancel,
                                       size_t *best) {
    tt_arena scratch = {0};
    tt_sample sample;
    const topotip_status status =
        tt_make_sample(&tt_network_of(network)->sorted, cancel, &scratch, &sample);
    const double local_dimension = status == TOPOTIP_OK ? tt_local_dimension(&sample) : 0;
    double highest = 0;
    *best = TOPOTIP_NONE;
    for (size_t i = 0; i < network->bar_count && status == TOPOTIP_OK; i++) {
        const topotip_bar *bar = &network->bars[i];
        if (bar->dimension != dimension)
            continue;
        const double count =
            tt_soft_count(tt_score(dimension, tt_hole_terms(&sample, local_dimension, bar)));
        const double change = count * (1 + mean_score(bar, scores));
        if (change > highest) {
            highest = change;
            *best = i;
        }
    }
    tt_release(scratch);
    return status;
}

topotip_status tt_name_feature(const topotip_series *series, topotip_source source,
                               const tt_stage_context *stages, const topotip_event *event,
                               topotip_location *location, topotip_error *error) {
    const topotip_changed_frame *richer =
        event->features_after > event->features_before ? &location->after : &location->before;
    const topotip_row *row = &series->rows[richer->row];
    topotip_prepared *prepared;
    TT_TRY(tt_load_frame(source, row->frame, &prepared, error));
    topotip_row again = {0}; /* since the series has let its details go */
    topotip_status status = tt_cached_network(stages, prepared->frame.cloud, &again, error);
    size_t bar = TOPOTIP_NONE;
    if (status == TOPOTIP_OK && event->evidence == TOPOTIP_CLUSTERS)
        location->cluster = changed_cluster(&again, richer->scores);
    else if (status == TOPOTIP_OK)
        status = find_changed_bar(again.network, (int)(event->evidence - TOPOTIP_CLUSTERS),
                                  richer->scores, stages->settings->cancel, &bar);
    location->track = bar < row->cycles ? row->tracks[bar] : TOPOTIP_NONE;
    free(again.clusters);
    topotip_network_free(again.network);
    topotip_prepared_free(prepared);
    return status;
}
