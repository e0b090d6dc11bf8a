/* The reference frame, and a row's measures against it. */
#ifndef TT_BASELINE_H
#define TT_BASELINE_H

#include "profile/pose.h"
#include "series/stages.h"

typedef struct tt_baseline {
    const topotip_row *row;
    size_t open_axes; /* as in tt_input_summary */
    size_t moment_count;
    const topotip_moment *moments;

    /* tt_prepare_baseline makes these. The pose is in its arena; free the reference. */
    topotip_reference *reference;
    tt_pose pose;
} tt_baseline;

/* Once its row has a network. */
topotip_status tt_prepare_baseline(const tt_stage_context *stages, tt_arena *arena,
                                   tt_baseline *baseline, topotip_error *error);

/* Gives a row that has its network all its values, and links its cycles to those of the row before,
 * which may be NULL. */
topotip_status tt_measure_row(const tt_stage_context *stages, const tt_baseline *baseline,
                              const topotip_row *before, topotip_row *row, bool *recalled,
                              topotip_error *error);

/* All but its tracks. */
void tt_release_details(topotip_row *row);

#endif
