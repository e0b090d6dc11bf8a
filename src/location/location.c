/* The frames on each side of an event are pooled, laid over each other and compared point by point.
 * docs/where.md has the method. */
#include "topotip/location.h"

#include "base/error.h"
#include "location/drivers.h"
#include "location/extent.h"
#include "location/feature.h"
#include "location/loading.h"
#include "location/overlay.h"
#include "location/region.h"

typedef struct location {
    topotip_location public;
    tt_arena arena;
} location;

typedef struct request {
    const topotip_series *series;
    topotip_source source;
    tt_stage_context stages;
    const topotip_findings *findings;
    const topotip_event *event;
} request;

/* In the order of the frame's rows. A stray point has no score. */
static topotip_changed_frame by_rows(const topotip_series *series, const topotip_row *row,
                                     const tt_layer *layer, const tt_point_scores *scored,
                                     size_t first, tt_arena *arena) {
    double *scores = TT_NEW(arena, double, row->points);
    bool *significant = TT_NEW(arena, bool, row->points);
    topotip_changed_frame frame = {
        .row = (size_t)(row - series->rows), .scores = scores, .significant = significant};
    for (size_t i = 0; i < layer->points.rows && !arena->failed; i++) {
        scores[layer->rows[i]] = scored->scores[first + i];
        significant[layer->rows[i]] = scored->significant[first + i];
        frame.significant_count += scored->significant[first + i];
    }
    return frame;
}

static topotip_status score_frames(const request *r, const tt_side_rows *sides, const tt_pool *pool,
                                   tt_arena *scratch, tt_point_scores *scored, location *owned) {
    TT_TRY(
        tt_find_extent(pool, r->event, r->series->threads, scratch, scored, &owned->public.extent));
    const tt_layer *before = pool->sides[TT_BEFORE].layers, *after = pool->sides[TT_AFTER].layers;
    owned->public.before =
        by_rows(r->series, sides[TT_BEFORE].rows[0], before, scored, 0, &owned->arena);
    owned->public.after = by_rows(r->series, sides[TT_AFTER].rows[0], after, scored,
                                  before->points.rows, &owned->arena);
    return owned->arena.failed ? TOPOTIP_NO_MEMORY : TOPOTIP_OK;
}

static topotip_status compare_sides(const request *r, tt_arena *scratch, location *owned,
                                    topotip_error *error) {
    const topotip_settings *settings = r->stages.settings;
    tt_side_rows sides[TT_SIDES];
    tt_pool pool;
    TT_TRY(tt_choose_sides(r->series, r->findings, r->event, scratch, sides));
    TT_TRY(tt_load_pool(r->source, sides, settings, r->series->threads, scratch, &pool, error));
    if (!settings->fixed_axes || pool.is_from_distances)
        TT_TRY(tt_overlay_frames(&pool, r->series->threads));
    tt_point_scores scored;
    TT_TRY(score_frames(r, sides, &pool, scratch, &scored, owned));
    if (pool.is_from_distances)
        return TOPOTIP_OK;
    double *shares = TT_NEW(&owned->arena, double, pool.dimension);
    if (!shares)
        return TOPOTIP_NO_MEMORY;
    owned->public.frames_turned =
        !pool.lattice && (pool.placement == TT_BY_IDS || pool.placement == TT_BY_TURNS);
    owned->public.shares = shares;
    owned->public.share_count = pool.dimension;
    tt_pool region;
    TT_TRY(tt_narrow_to_change(&pool, &scored, scratch, &region));
    return tt_find_drivers(&region, settings->fixed_axes, shares);
}

static topotip_status locate(const request *r, location *owned, topotip_error *error) {
    tt_arena scratch = {0};
    const topotip_status status = compare_sides(r, &scratch, owned, error);
    tt_release(scratch);
    if (status != TOPOTIP_OK || r->event->kind != TOPOTIP_TOPOLOGICAL)
        return status;
    return tt_name_feature(r->series, r->source, &r->stages, r->event, &owned->public, error);
}

topotip_status topotip_locate_event(const topotip_series *series, topotip_source source,
                                    const topotip_schedule *schedule,
                                    const topotip_settings *settings,
                                    const topotip_findings *findings, size_t number,
                                    topotip_location **result, topotip_error *error) {
    *result = NULL;
    TT_TRY(topotip_check_settings(settings, error));
    if (number >= findings->event_count)
        return TT_FAIL(error, TOPOTIP_BAD_SETTING, "there is no event %zu among %zu", number,
                       findings->event_count);
    tt_arena arena = {0};
    location *owned = TT_NEW(&arena, location, 1);
    if (!owned)
        return tt_explain(TOPOTIP_NO_MEMORY, error);
    *owned = (location){{.track = TOPOTIP_NONE, .cluster = TOPOTIP_NONE}, arena};
    const request r = {.series = series,
                       .source = source,
                       .stages = {.settings = settings, .memo = schedule->memo},
                       .findings = findings,
                       .event = &findings->events[number]};
    const topotip_status status = locate(&r, owned, error);
    if (status == TOPOTIP_OK)
        *result = &owned->public;
    else
        topotip_location_free(&owned->public);
    return tt_explain(status, error);
}

void topotip_location_free(topotip_location *result) {
    if (result)
        tt_release(((location *)result)->arena);
}
