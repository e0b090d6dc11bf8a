#include "series/baseline.h"

#include <stdlib.h>

#include "base/error.h"
#include "profile/moments.h"
#include "series/identity.h"
#include "series/indicators.h"
#include "series/tracks.h"

topotip_status tt_prepare_baseline(const tt_stage_context *stages, tt_arena *arena,
                                   tt_baseline *baseline, topotip_error *error) {
    const topotip_row *row = baseline->row;
    if (baseline->open_axes > 0)
        TT_TRY(tt_find_pose(row->network, &row->profile, baseline->open_axes,
                            stages->settings->cancel, arena, &baseline->pose));
    return topotip_reference_create(row->network, stages->scale, stages->settings,
                                    &baseline->reference, error);
}

static topotip_status measure_pose(const tt_stage_context *stages, const tt_baseline *baseline,
                                   topotip_row *row) {
    tt_arena arena = {0};
    tt_pose pose;
    const topotip_status status = tt_find_pose(row->network, &row->profile, baseline->open_axes,
                                               stages->settings->cancel, &arena, &pose);
    if (status == TOPOTIP_OK) {
        row->shift = tt_shift_between(&baseline->pose, &pose);
        row->turn = tt_turn_between(&baseline->pose, &pose);
        const size_t d = pose.covariance.rows;
        if (d <= TOPOTIP_COVARIANCE_AXES)
            for (size_t i = 0; i < d * d; i++)
                row->covariance[i / d][i % d] = pose.covariance.values[i];
        tt_measure_moments(&pose, baseline->moments, baseline->moment_count, row->moments);
    }
    tt_release(arena);
    return status;
}

topotip_status tt_measure_row(const tt_stage_context *stages, const tt_baseline *baseline,
                              const topotip_row *before, topotip_row *row, bool *recalled,
                              topotip_error *error) {
    topotip_transport_free(row->transport); /* of an attempt with less memory */
    row->transport = NULL;
    TT_TRY(tt_cached_transport(stages, baseline->reference, row->network, &row->transport, recalled,
                               error));
    tt_summarise_row(row);
    if (baseline->open_axes > 0)
        TT_TRY(measure_pose(stages, baseline, row));
    TT_TRY(tt_field_by_id(stages, baseline->row, row));
    free(row->tracks);
    row->tracks = calloc(row->cycles + 1, sizeof *row->tracks);
    if (!row->tracks)
        return TOPOTIP_NO_MEMORY;
    return before ? tt_link_cycles(stages, before, row, error) : TOPOTIP_OK;
}

void tt_release_details(topotip_row *row) {
    topotip_prepared_free(row->input);
    topotip_network_free(row->network);
    topotip_transport_free(row->transport);
    free(row->clusters);
    row->input = NULL;
    row->network = NULL;
    row->transport = NULL;
    row->clusters = NULL;
}
