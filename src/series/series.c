#include "topotip/series.h"

#include <math.h>

#include "base/budget.h"
#include "base/error.h"
#include "base/numbers.h"
#include "cloud/ids.h"
#include "series/crew.h"
#include "series/pace.h"
#include "series/timeline.h"
#include "series/tracks.h"
#include "topotip/geodesic.h"
#include "transport/transport.h"

typedef struct series {
    topotip_series public;
    tt_timeline timeline;
    tt_arena arena;
} series;

typedef struct job {
    const topotip_frame *frames;
    const topotip_settings *settings;
    const tt_timeline *timeline;
    topotip_reference *reference;
    size_t gap_count; /* 0 where nothing is reconstructed */
    topotip_geodesic **geodesics;
} job;

topotip_status topotip_series_scale(const topotip_frame *frames, size_t frame_count,
                                    size_t reference, double *scale, topotip_error *error) {
    if (reference >= frame_count)
        return TT_FAIL(error, TOPOTIP_BAD_SETTING, "the reference is frame %zu of only %zu",
                       reference, frame_count);
    TT_TRY(topotip_cloud_scale(frames[reference].cloud, scale, error));
    for (size_t i = 0; i < frame_count && *scale == 0; i++)
        TT_TRY(topotip_cloud_scale(frames[i].cloud, scale, error));
    *scale = *scale > 0 ? *scale : 1;
    return TOPOTIP_OK;
}

bool topotip_row_converged(const topotip_row *row) {
    return row->transport->stop == TOPOTIP_STOP_CONVERGED &&
           row->matching_stop == TOPOTIP_STOP_CONVERGED;
}

static topotip_row *observed_row(const job *j, size_t number) {
    return &j->timeline->rows[j->timeline->observed_rows[number]];
}

static topotip_status describe(const job *j, topotip_cloud cloud, topotip_row *row,
                               topotip_error *error) {
    TT_TRY(topotip_network_create(cloud, j->settings, &row->network, error));
    return topotip_network_profile(row->network, &row->profile, error);
}

static topotip_status observe(void *context, size_t number, topotip_error *error) {
    const job *j = context;
    topotip_row *row = observed_row(j, number);
    return describe(j, j->frames[row->frame].cloud, row, error);
}

/* Points that only one of the two frames has are left out, as long as they are the minority. */
static topotip_status bridge_by_id(const job *j, size_t gap, tt_arena *arena,
                                   topotip_error *error) {
    const topotip_row *before = observed_row(j, gap), *after = observed_row(j, gap + 1);
    const topotip_frame *a = &j->frames[before->frame], *b = &j->frames[after->frame];
    if (!a->ids || !b->ids)
        return TT_FAIL(error, TOPOTIP_BAD_SETTING, "matching by id needs the points' ids");
    const tt_keyed_row *from = tt_rows_by_id(a->ids, a->cloud.count, arena),
                       *to = tt_rows_by_id(b->ids, b->cloud.count, arena);
    size_t *pairs = TT_NEW(arena, size_t, 2 * a->cloud.count);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    const size_t count = tt_pair_rows(from, a->cloud.count, to, b->cloud.count, pairs);
    if (2 * count < tt_min(a->cloud.count, b->cloud.count))
        return TT_FAIL(error, TOPOTIP_BAD_INPUT,
                       "the frames at %g and %g share only %zu ids, fewer than half of either's "
                       "points; match by transport instead",
                       a->time, b->time, count);
    return topotip_geodesic_from_pairs(before->network, after->network, pairs, count, j->settings,
                                       &j->geodesics[gap], error);
}

static topotip_status bridge(void *context, size_t gap, topotip_error *error) {
    const job *j = context;
    const topotip_row *before = observed_row(j, gap), *after = observed_row(j, gap + 1);
    if (after == before + 1)
        return TOPOTIP_OK;
    if (j->settings->match == TOPOTIP_MATCH_TRANSPORT)
        return topotip_geodesic_create(before->network, after->network, j->settings,
                                       &j->geodesics[gap], error);
    tt_arena arena = {0};
    const topotip_status status = bridge_by_id(j, gap, &arena, error);
    tt_release(arena);
    return status;
}

static topotip_status reconstruct(const job *j, tt_place place, topotip_row *row,
                                  topotip_error *error) {
    const topotip_geodesic *geodesic = j->geodesics[place.gap];
    tt_arena arena = {0};
    double *coordinates = TT_NEW(&arena, double, geodesic->count * geodesic->dimension);
    if (!coordinates)
        return TOPOTIP_NO_MEMORY;
    row->matching_stop = geodesic->stop;
    const topotip_cloud cloud = {.coordinates = coordinates,
                                 .count = geodesic->count,
                                 .dimension = geodesic->dimension,
                                 .is_distances = j->frames[row->frame].cloud.is_distances};
    topotip_status status =
        topotip_geodesic_frame(geodesic, tt_paced_share(j->timeline, place, j->settings->pace),
                               coordinates, &row->dropped_variance, error);
    if (status == TOPOTIP_OK)
        status = describe(j, cloud, row, error);
    tt_release(arena);
    return status;
}

static topotip_status measure(void *context, size_t number, topotip_error *error) {
    const job *j = context;
    topotip_row *row = &j->timeline->rows[number];
    if (!row->observed)
        TT_TRY(reconstruct(j, j->timeline->places[number], row, error));
    return topotip_transport_solve(j->reference, row->network, false, &row->transport, error);
}

/* Refuses a series that one thread could not work, and otherwise says how many can. */
static topotip_status afford(const job *j, size_t *threads, topotip_error *error) {
    topotip_cloud largest = {0};
    for (size_t k = 0; k < j->timeline->observed_count; k++) {
        const topotip_cloud cloud = j->frames[observed_row(j, k)->frame].cloud;
        largest = cloud.count > largest.count ? cloud : largest;
    }
    const size_t points = largest.count;
    double bytes;
    TT_TRY(tt_network_bytes(largest, j->settings, &bytes, error));
    bytes = fmax(bytes, tt_transport_bytes(largest, j->settings, j->gap_count > 0));
    *threads = tt_min(tt_affordable_threads(j->settings, bytes), j->timeline->row_count);
    return tt_check_budget(bytes, points, j->settings, error);
}

static topotip_status work(job *j, size_t frame_count, const topotip_schedule *schedule, series *s,
                           topotip_error *error) {
    const tt_timeline *timeline = &s->timeline;
    TT_TRY(tt_plan_timeline(j->frames, frame_count, schedule, &s->arena, &s->timeline, error));
    s->public = (topotip_series){.row_count = timeline->row_count,
                                 .rows = timeline->rows,
                                 .reference_row = timeline->reference_row};
    j->geodesics = TT_NEW(&s->arena, topotip_geodesic *, timeline->observed_count);
    if (!j->geodesics)
        return TOPOTIP_NO_MEMORY;
    if (timeline->row_count > timeline->observed_count)
        j->gap_count = timeline->observed_count - 1;
    TT_TRY(afford(j, &s->public.threads, error));
    TT_TRY(
        topotip_series_scale(j->frames, frame_count, schedule->reference, &s->public.scale, error));

    tt_crew crew = {.threads = s->public.threads,
                    .progress = schedule->progress,
                    .progress_context = schedule->context,
                    .total = j->gap_count + timeline->row_count};
    TT_TRY(tt_run_tasks(&crew, observe, j, timeline->observed_count, false, error));
    TT_TRY(topotip_reference_create(timeline->rows[timeline->reference_row].network,
                                    s->public.scale, j->settings, &j->reference, error));
    TT_TRY(tt_run_tasks(&crew, bridge, j, j->gap_count, true, error));
    TT_TRY(tt_run_tasks(&crew, measure, j, timeline->row_count, true, error));
    return tt_explain(
        tt_track_cycles(timeline, j->frames, s->public.scale, j->settings, &crew, &s->arena),
        error);
}

topotip_status topotip_series_run(const topotip_frame *frames, size_t frame_count,
                                  const topotip_schedule *schedule,
                                  const topotip_settings *settings, topotip_series **result,
                                  topotip_error *error) {
    *result = NULL;
    TT_TRY(topotip_check_settings(settings, error));
    tt_arena arena = {0};
    series *s = TT_NEW(&arena, series, 1);
    if (!s)
        return tt_explain(TOPOTIP_NO_MEMORY, error);
    s->arena = arena;
    job j = {.frames = frames, .settings = settings, .timeline = &s->timeline};
    const topotip_status status = work(&j, frame_count, schedule, s, error);
    for (size_t gap = 0; gap < j.gap_count; gap++)
        topotip_geodesic_free(j.geodesics[gap]);
    topotip_reference_free(j.reference);
    if (status == TOPOTIP_OK)
        *result = &s->public;
    else
        topotip_series_free(&s->public);
    return tt_explain(status, error);
}

void topotip_series_free(topotip_series *result) {
    if (!result)
        return;
    for (size_t i = 0; i < result->row_count; i++) {
        topotip_transport_free(result->rows[i].transport);
        topotip_network_free(result->rows[i].network);
    }
    tt_release(((series *)result)->arena);
}
