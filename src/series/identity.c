#include "series/identity.h"

#include <stdlib.h>

#include "base/error.h"
#include "cloud/ids.h"
#include "cloud/prepared.h"
#include "transport/field.h"

topotip_status tt_geodesic_by_id(const tt_stage_context *context, const topotip_row *before,
                                 const topotip_row *after, topotip_geodesic **geodesic,
                                 topotip_error *error) {
    const topotip_frame *a = &before->input->frame, *b = &after->input->frame;
    tt_arena arena = {0};
    size_t count;
    size_t *pairs = tt_pair_by_id(a, b, &arena, &count);
    topotip_status status = pairs ? TOPOTIP_OK : TOPOTIP_NO_MEMORY;
    if (pairs && 2 * count < tt_min(a->cloud.count, b->cloud.count))
        status = TT_ADVISE(
            error, TOPOTIP_BAD_INPUT, TOPOTIP_MATCH_BY_TRANSPORT,
            "the frames at %.16g and %.16g share only %zu ids, fewer than half of either's "
            "points; match by transport instead",
            a->time, b->time, count);
    if (status == TOPOTIP_OK) {
        /* By the first row of each pair, so that reconstructed frames keep the earlier
         * one's order. */
        qsort(pairs, count, 2 * sizeof *pairs, tt_ascending_sizes);
        status = topotip_geodesic_from_pairs(before->network, after->network, pairs, count,
                                             context->settings, geodesic, error);
    }
    tt_release(arena);
    return status;
}

topotip_status tt_inherit_ids(const topotip_prepared *before, const topotip_geodesic *geodesic,
                              topotip_row *row) {
    tt_arena arena = {0};
    size_t *rows = TT_NEW(&arena, size_t, geodesic->count);
    uint64_t *ids = TT_NEW(&arena, uint64_t, geodesic->count);
    for (size_t i = 0; i < geodesic->count && !arena.failed; i++) {
        rows[i] = before->rows[geodesic->pairs[2 * i]];
        ids[i] = before->frame.ids[geodesic->pairs[2 * i]];
    }
    const topotip_prepared frame = {.frame = {row->time, row->network->cloud, ids}, .rows = rows};
    return tt_finish_prepared(TOPOTIP_OK, frame, arena, &row->input, NULL);
}

topotip_status tt_field_by_id(const tt_stage_context *context, const topotip_row *reference,
                              const topotip_row *row) {
    if (context->settings->field != TOPOTIP_FIELD_GEOM || !row->input || !row->input->frame.ids ||
        !reference->input->frame.ids)
        return TOPOTIP_OK;
    tt_arena arena = {0};
    size_t count;
    const size_t *origins =
        tt_map_by_id(&row->input->frame, &reference->input->frame, &arena, &count);
    topotip_status status = origins ? TOPOTIP_OK : TOPOTIP_NO_MEMORY;
    if (origins && 2 * count >= row->points)
        status = tt_geom_field(reference->network, row->network, origins, context->settings,
                               context->scale, (double *)row->transport->field);
    tt_release(arena);
    return status;
}
