/* The library's raw statistics, before any fitted constant, for the scripts beside this file. */
#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "events/drift_fit.h"
#include "events/step_fit.h"
#include "events/tails.h"
#include "events/warning.h"
#include "network/network.h"
#include "profile/holes.h"
#include "profile/peaks.h"

static topotip_status list_candidates(const topotip_network *network, int dimension,
                                      tt_arena *arena, tt_list *found) {
    tt_sample sample;
    TT_TRY(tt_make_sample(&tt_network_of(network)->sorted, NULL, arena, &sample));
    if (dimension == 0) {
        topotip_profile profile;
        TT_TRY(topotip_network_profile(network, &profile, NULL));
        const tt_density_view view = {.size = profile.values[TOPOTIP_SIZE] / sample.unit,
                                      .dependence = 1};
        tt_density kde;
        TT_TRY(tt_estimate_density(&sample, view, arena, &kde));
        return tt_find_peaks(&kde, arena, found);
    }
    const double local_dimension = tt_local_dimension(&sample);
    for (size_t i = 0; i < network->bar_count; i++) {
        tt_peak *added = TT_APPEND(found, tt_peak);
        if (!added)
            return TOPOTIP_NO_MEMORY;
        added->candidate = tt_hole_terms(&sample, local_dimension, &network->bars[i]);
    }
    return TOPOTIP_OK;
}

/* Writes the terms of up to `most` candidate features of a cloud. Returns their number, or -1. */
TOPOTIP_API int probe_candidates(const double *points, size_t count, size_t axes, int dimension,
                                 size_t most, tt_candidate *candidates) {
    topotip_settings settings = topotip_default_settings();
    settings.dimensions = 1u << dimension;
    settings.threads = 1;
    topotip_network *network;
    const topotip_cloud cloud = {.coordinates = points, .count = count, .dimension = axes};
    if (topotip_network_create(cloud, &settings, &network, NULL) != TOPOTIP_OK)
        return -1;
    tt_arena arena = {0};
    tt_list found = {0};
    const topotip_status status = list_candidates(network, dimension, &arena, &found);
    const size_t written = tt_min(found.count, most);
    for (size_t i = 0; i < written; i++)
        candidates[i] = ((const tt_peak *)found.items)[i].candidate;
    free(found.items);
    tt_release(arena);
    topotip_network_free(network);
    return status == TOPOTIP_OK ? (int)written : -1;
}

static double odds_of(tt_test test, tt_window *w) {
    const size_t frames = w->count;
    tt_remove_spikes(w);
    if (test == TT_ANY_STEP)
        return tt_best_steps(w, tt_usual_step_rules(w)).by_odds.strength;
    if (test == TT_SEPARATION)
        return tt_best_steps(w, tt_usual_step_rules(w)).by_separation.strength;
    if (test == TT_RECENT_STEP)
        return tt_best_steps(w, tt_recent_step_rules()).by_odds.strength;
    tt_sums sums;
    tt_sum_window(w, &sums);
    return test == TT_DRIFT ? tt_drift_odds(w, tt_fit_ramp(&sums), tt_longest_memory(w, frames))
                            : tt_drift_odds(w, tt_fit_last_ramp(&sums), TT_WATCHED_MEMORY);
}

/* Writes a test's log odds for each of `count` curves of `frames` values, at most TT_BLOCKS. */
TOPOTIP_API void probe_odds(tt_test test, const double *values, size_t count, size_t frames,
                            double *odds) {
    for (size_t i = 0; i < count; i++) {
        tt_window w = {.count = frames, .frames_per_block = 1};
        for (size_t t = 0; t < frames; t++)
            w.blocks[t] =
                (tt_block){.value = values[i * frames + t], .points = 1, .first = t, .last = t};
        odds[i] = odds_of(test, &w);
    }
}
