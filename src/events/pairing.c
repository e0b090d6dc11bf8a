/* A measure's error is the sum of its points' influences. So the variance of a difference is the
 * sum, over ids, of the squared differences of influence. */
#include "events/pairing.h"

#include <math.h>

#include "base/error.h"
#include "cloud/ids.h"
#include "network/network.h"
#include "profile/shape.h"
#include "series/timeline.h"

/* A paired variance is at least this share of the unpaired one, so that a change of under a tenth
 * of the sampling noise is not reported. */
static const double MIN_SHARE = 0.01;

/* Atoms in a box move together, so their differences are not independent. */
static bool can_pair(const tt_evidence *evidence) {
    if (!tt_is_short(evidence) || evidence->settings->unpaired)
        return false;
    for (size_t t = 0; t < evidence->frames; t++) {
        const topotip_row *row = evidence->rows[t];
        if (!row->input || !row->input->frame.ids || row->network->cloud.box)
            return false;
    }
    return true;
}

/* Per measure and row. */
static topotip_status find_influences(const topotip_row *row, const volatile int *cancel,
                                      tt_arena *scratch, tt_matrix by_row) {
    tt_sample sample;
    tt_shape shape;
    topotip_profile profile = {.dependence = 1};
    TT_TRY(tt_make_sample(&tt_network_of(row->network)->sorted, cancel, scratch, &sample));
    TT_TRY(tt_measure_shape(&sample, scratch, &profile, &shape));
    for (size_t k = 0; k < by_row.rows; k++)
        for (size_t i = 0; i < by_row.columns; i++) {
            const size_t point = sample.point_of_row[i];
            tt_row(by_row, k)[i] = tt_row(shape.influences, k)[point] / sqrt(sample.copies[point]);
        }
    return TOPOTIP_OK;
}

static topotip_status pair_two(const tt_evidence *evidence, const tt_matrix *influences, size_t a,
                               size_t b) {
    tt_arena scratch = {0};
    size_t count;
    const size_t *pairs = tt_pair_by_id(&evidence->rows[a]->input->frame,
                                        &evidence->rows[b]->input->frame, &scratch, &count);
    for (size_t k = 0; pairs && k < TT_PAIR_MEASURES; k++) {
        const double *first = tt_row(influences[a], k), *second = tt_row(influences[b], k);
        double variance = tt_dot(first, first, influences[a].columns) +
                          tt_dot(second, second, influences[b].columns);
        for (size_t i = 0; i < count; i++)
            variance -= 2 * first[pairs[2 * i]] * second[pairs[2 * i + 1]];
        const tt_curve *curve = &evidence->curves[TOPOTIP_SIZE + k];
        curve->paired_variances[a * evidence->frames + b] =
            fmax(variance, MIN_SHARE * (curve->variances[a] + curve->variances[b]));
    }
    const bool failed = scratch.failed;
    tt_release(scratch);
    return failed ? TOPOTIP_NO_MEMORY : TOPOTIP_OK;
}

topotip_status tt_pair_frames(tt_evidence *evidence, tt_arena *arena) {
    evidence->is_paired = can_pair(evidence);
    if (!evidence->is_paired)
        return TOPOTIP_OK;
    tt_matrix influences[TT_SHORTEST_SERIES];
    for (size_t t = 0; t < evidence->frames; t++)
        influences[t] = tt_new_matrix(arena, TT_PAIR_MEASURES, evidence->rows[t]->points);
    for (size_t k = 0; k < TT_PAIR_MEASURES; k++)
        evidence->curves[TOPOTIP_SIZE + k].paired_variances =
            TT_NEW(arena, double, evidence->frames * evidence->frames);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    for (size_t b = 0; b < evidence->frames; b++) {
        tt_arena scratch = {0};
        const topotip_status status =
            find_influences(evidence->rows[b], evidence->settings->cancel, &scratch, influences[b]);
        tt_release(scratch);
        TT_TRY(status);
        for (size_t a = 0; a < b; a++)
            TT_TRY(pair_two(evidence, influences, a, b));
    }
    return TOPOTIP_OK;
}
