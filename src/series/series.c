/* Rows are made a batch at a time, in four rounds: the observed frames' networks, the matchings
 * between them, the reconstructed frames' networks, and the transport from the reference. */
#include "topotip/series.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/budget.h"
#include "base/error.h"
#include "base/numbers.h"
#include "profile/moments.h"
#include "series/baseline.h"
#include "series/identity.h"
#include "series/pace.h"
#include "series/parallel.h"
#include "series/scan.h"
#include "series/source.h"
#include "series/tracks.h"

typedef struct series {
    topotip_series public;
    tt_timeline timeline;
    tt_arena arena;
} series;

typedef struct series_run {
    topotip_source source;
    const topotip_schedule *schedule;
    const tt_timeline *timeline;
    topotip_settings task_settings; /* with the memory that the rows leave to the tasks */
    tt_stage_context stages;
    tt_thread_pool pool;
    tt_baseline baseline;
    series *series;
    topotip_geodesic **geodesics; /* per gap */
    size_t gap_count;             /* 0 where nothing is reconstructed */
    size_t observed, matched;     /* how many frames are loaded, and how many gaps matched */
    size_t tracks_started;
    atomic_size_t recalled;
} series_run;

static topotip_row *observed_row(const series_run *run, size_t number) {
    return &run->timeline->rows[run->timeline->observed_rows[number]];
}

/* Task 0 is the reference, wherever it lies, and task k + 1 is observed frame k. */
static topotip_status load_observed(void *context, size_t task, topotip_error *error) {
    const series_run *run = context;
    topotip_row *reference = &run->timeline->rows[run->timeline->reference_row];
    topotip_row *row = task == 0 ? reference : observed_row(run, task - 1);
    if (task > 0 && row == reference)
        return TOPOTIP_OK;
    tt_release_details(row); /* of an attempt with less memory */
    TT_TRY(tt_load_frame(run->source, row->frame, &row->input, error));
    return tt_cached_network(&run->stages, row->input->frame.cloud, row, error);
}

static topotip_status match_gap(void *context, size_t gap, topotip_error *error) {
    const series_run *run = context;
    const topotip_row *before = observed_row(run, gap), *after = observed_row(run, gap + 1);
    if (after == before + 1) /* no row lies between them */
        return TOPOTIP_OK;
    topotip_geodesic **geodesic = &run->geodesics[gap];
    if (run->stages.settings->match == TOPOTIP_MATCH_ID)
        return tt_geodesic_by_id(&run->stages, before, after, geodesic, error);
    return tt_cached_geodesic(&run->stages, before->network, after->network, geodesic, error);
}

static topotip_status reconstruct(void *context, size_t number, topotip_error *error) {
    const series_run *run = context;
    topotip_row *row = &run->timeline->rows[number];
    if (row->observed)
        return TOPOTIP_OK;
    tt_release_details(row);
    const tt_gap_position place = run->timeline->places[number];
    const topotip_geodesic *geodesic = run->geodesics[place.gap];
    double *coordinates = calloc(geodesic->count, geodesic->dimension * sizeof(double));
    if (!coordinates)
        return TOPOTIP_NO_MEMORY;
    row->matching_stop = geodesic->stop;
    const topotip_cloud cloud = {.coordinates = coordinates,
                                 .count = geodesic->count,
                                 .dimension = geodesic->dimension,
                                 .is_distances =
                                     observed_row(run, place.gap + 1)->network->cloud.is_distances};
    const double share = tt_geodesic_tau(run->timeline, place, run->stages.settings->pace);
    topotip_status status =
        topotip_geodesic_frame(geodesic, share, coordinates, &row->dropped_variance, error);
    if (status == TOPOTIP_OK)
        status = tt_cached_network(&run->stages, cloud, row, error);
    free(coordinates);
    if (status == TOPOTIP_OK && run->stages.settings->match == TOPOTIP_MATCH_ID)
        status = tt_inherit_ids(observed_row(run, place.gap)->input, geodesic, row);
    return status;
}

static topotip_status measure_row(void *context, size_t number, topotip_error *error) {
    series_run *run = context;
    topotip_row *row = &run->timeline->rows[number];
    bool recalled;
    TT_TRY(tt_measure_row(&run->stages, &run->baseline, number > 0 ? row - 1 : NULL, row, &recalled,
                          error));
    if (recalled)
        run->recalled++;
    return TOPOTIP_OK;
}

/* Details are kept without a sink, for the reference, and where a short series will pair its
 * points. */
static void release_if_unneeded(const series_run *run, topotip_row *row) {
    const tt_timeline *timeline = run->timeline;
    const bool to_be_paired =
        row->observed && timeline->observed_count < TT_SHORTEST_SERIES && row->input->frame.ids;
    if (run->schedule->sink && !run->schedule->keep_details && !to_be_paired &&
        row != &timeline->rows[timeline->reference_row])
        tt_release_details(row);
}

/* Gives a row to the sink. An observed row's details are needed to the end of the gap after it, and
 * a reconstructed row's until the next row. */
static topotip_status emit_row(void *context, size_t number, topotip_error *error) {
    series_run *run = context;
    topotip_row *row = &run->timeline->rows[number], *before = number > 0 ? row - 1 : NULL;
    tt_number_tracks(before, row, &run->tracks_started);
    if (before && !before->observed)
        release_if_unneeded(run, before);
    if (before && row->observed) {
        const size_t gap = run->timeline->places[number].gap - 1;
        release_if_unneeded(run, observed_row(run, gap));
        topotip_geodesic_free(run->geodesics[gap]);
        run->geodesics[gap] = NULL;
    }
    if (!run->schedule->sink)
        return TOPOTIP_OK;
    return run->schedule->sink(run->schedule->sink_context, row, error);
}

static topotip_status prepare_reference(void *context, size_t task, topotip_error *error) {
    (void)task;
    series_run *run = context;
    return tt_prepare_baseline(&run->stages, &run->series->arena, &run->baseline, error);
}

static topotip_status run_batch(series_run *run, size_t first, size_t end, topotip_error *error) {
    const tt_timeline *timeline = run->timeline;
    const size_t last_gap = timeline->places[end - 1].gap;
    /* A gap's pace looks at the frame after its end. */
    const size_t observed =
        tt_min(last_gap + (run->gap_count > 0 ? 3 : 1), timeline->observed_count);
    const size_t matched = tt_min(last_gap + 1, run->gap_count);
    tt_thread_pool *pool = &run->pool;

    const tt_task_range loads = {.work = load_observed,
                                 .context = run,
                                 .first = first > 0 ? run->observed + 1 : 0,
                                 .end = observed + 1};
    TT_TRY(tt_parallel_for(pool, loads, error));
    const tt_task_range reference = {.work = prepare_reference, .context = run, .end = 1};
    if (first == 0)
        TT_TRY(tt_parallel_for(pool, reference, error));

    if (run->gap_count > 0) {
        const tt_task_range gaps = {.work = match_gap,
                                    .context = run,
                                    .first = run->matched,
                                    .end = matched,
                                    .reports_progress = true};
        const tt_task_range frames = {
            .work = reconstruct, .context = run, .first = first, .end = end};
        TT_TRY(tt_parallel_for(pool, gaps, error));
        TT_TRY(tt_parallel_for(pool, frames, error));
    }
    run->observed = observed;
    run->matched = matched;

    const tt_task_range rows = {.work = measure_row,
                                .in_order = emit_row,
                                .context = run,
                                .first = first,
                                .end = end,
                                .reports_progress = true};
    return tt_parallel_for(pool, rows, error);
}

static topotip_status allocate_moments(series *owned, size_t axes, bool fixed_axes) {
    const size_t channels = owned->public.windowing.channels;
    const size_t count = tt_list_moments(axes, fixed_axes, channels, NULL);
    if (count == 0)
        return TOPOTIP_OK;
    topotip_moment *moments = TT_NEW(&owned->arena, topotip_moment, count);
    topotip_estimate *estimates =
        TT_NEW(&owned->arena, topotip_estimate, count * owned->timeline.row_count);
    if (owned->arena.failed)
        return TOPOTIP_NO_MEMORY;
    owned->public.moment_count = tt_list_moments(axes, fixed_axes, channels, moments);
    owned->public.moments = moments;
    for (size_t i = 0; i < owned->timeline.row_count; i++)
        owned->timeline.rows[i].moments = estimates + i * count;
    return TOPOTIP_OK;
}

/* A task checks its own memory as a comparison does, so the rest of the series' is taken off. */
static topotip_settings settings_of_tasks(const tt_workload *work, size_t threads) {
    topotip_settings settings = *work->settings;
    if (settings.memory_limit == 0)
        return settings;
    tt_workload task = *work;
    task.stage = TT_COMPARISON;
    const double rest = tt_peak_bytes(work, threads) - tt_peak_bytes(&task, threads);
    settings.memory_limit = (size_t)ceil(tt_memory_share(&settings) - rest);
    return settings;
}

static topotip_status run_series(series_run *run, topotip_error *error) {
    series *owned = run->series;
    const topotip_settings *settings = run->stages.settings;
    const topotip_schedule *schedule = run->schedule;
    const tt_timeline *timeline = &owned->timeline;
    tt_input_summary summary;
    TT_TRY(tt_scan_frames(run->source, schedule, settings, &owned->arena, &summary, error));
    TT_TRY(tt_plan_timeline(summary.times, run->source.frame_count, schedule, &owned->arena,
                            &owned->timeline, error));
    TT_TRY(tt_series_scale(run->source, schedule->reference, settings->cancel, &run->stages.scale,
                           error));
    const size_t rows = timeline->row_count;
    const size_t threads = tt_min(tt_threads_within_memory(&summary.work), rows);
    owned->public = (topotip_series){.row_count = rows,
                                     .rows = timeline->rows,
                                     .reference_row = timeline->reference_row,
                                     .scale = run->stages.scale,
                                     .threads = threads,
                                     .is_trajectory = summary.is_trajectory,
                                     .windowing = schedule->windowing};
    TT_TRY(allocate_moments(owned, summary.open_axes, settings->fixed_axes));
    run->baseline = (tt_baseline){.row = &timeline->rows[timeline->reference_row],
                                  .open_axes = summary.open_axes,
                                  .moment_count = owned->public.moment_count,
                                  .moments = owned->public.moments};
    run->geodesics = TT_NEW(&owned->arena, topotip_geodesic *, timeline->observed_count);
    if (!run->geodesics)
        return TOPOTIP_NO_MEMORY;
    run->gap_count = rows > timeline->observed_count ? timeline->observed_count - 1 : 0;
    run->pool = (tt_thread_pool){.threads = threads,
                                 .cancel = settings->cancel,
                                 .progress = schedule->progress,
                                 .progress_context = schedule->context,
                                 .total = run->gap_count + rows};
    run->task_settings = settings_of_tasks(&summary.work, threads);
    run->stages.settings = &run->task_settings;
    const size_t batch = tt_batch_rows(&summary.work, threads);
    for (size_t first = 0; first < rows; first += batch)
        TT_TRY(run_batch(run, first, tt_min(first + batch, rows), error));
    owned->public.recalled = run->recalled;
    owned->public.threads = run->pool.threads;
    return TOPOTIP_OK;
}

topotip_status topotip_check_series(topotip_source source, const topotip_schedule *schedule,
                                    const topotip_settings *settings, topotip_series *outline,
                                    topotip_error *error) {
    tt_arena arena = {0};
    tt_input_summary summary;
    tt_timeline timeline = {0};
    topotip_status status = tt_scan_frames(source, schedule, settings, &arena, &summary, error);
    if (status == TOPOTIP_OK)
        status =
            tt_plan_timeline(summary.times, source.frame_count, schedule, &arena, &timeline, error);
    *outline = (topotip_series){
        .row_count = timeline.row_count,
        .reference_row = timeline.reference_row,
        .threads = status == TOPOTIP_OK ? tt_threads_within_memory(&summary.work) : 1};
    tt_release(arena);
    return tt_explain(status, error);
}

topotip_status topotip_series_run(topotip_source source, const topotip_schedule *schedule,
                                  const topotip_settings *settings, topotip_series **result,
                                  topotip_error *error) {
    *result = NULL;
    tt_arena arena = {0};
    series *owned = TT_NEW(&arena, series, 1);
    if (!owned)
        return tt_explain(TOPOTIP_NO_MEMORY, error);
    owned->arena = arena;
    series_run run = {.source = source,
                      .schedule = schedule,
                      .timeline = &owned->timeline,
                      .stages = {.settings = settings, .memo = schedule->memo},
                      .series = owned};
    const topotip_status status = run_series(&run, error);
    for (size_t gap = 0; gap < run.gap_count; gap++)
        topotip_geodesic_free(run.geodesics[gap]);
    topotip_reference_free(run.baseline.reference);
    if (status == TOPOTIP_OK)
        *result = &owned->public;
    else
        topotip_series_free(&owned->public);
    return tt_explain(status, error);
}

void topotip_series_free(topotip_series *result) {
    if (!result)
        return;
    topotip_row *rows = ((series *)result)->timeline.rows;
    for (size_t i = 0; i < result->row_count; i++) {
        tt_release_details(&rows[i]);
        free(rows[i].tracks);
    }
    tt_release(((series *)result)->arena);
}
