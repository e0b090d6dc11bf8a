/* Rows are made a batch at a time, in four rounds: the observed frames' networks, the matchings
 * between them, the reconstructed frames' networks, and the transport from the reference. */
#include "topotip/series.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/numbers.h"
#include "profile/moments.h"
#include "series/crew.h"
#include "series/identity.h"
#include "series/indicators.h"
#include "series/pace.h"
#include "series/survey.h"
#include "series/tracks.h"

/* A batch is long enough that threads seldom wait at its end, unless its details would be large. */
enum { LEAST_ROWS_PER_THREAD = 2, MOST_ROWS_PER_THREAD = 32 };
static const double BATCH_BYTES = 32e6;

typedef struct series {
    topotip_series public;
    tt_timeline timeline;
    tt_arena arena;
} series;

typedef struct job {
    topotip_source source;
    const topotip_schedule *schedule;
    const tt_timeline *timeline;
    tt_workshop workshop;
    tt_crew crew;
    topotip_reference *reference;
    series *series;
    size_t open_axes; /* as in the survey */
    tt_pose reference_pose;
    topotip_geodesic **geodesics; /* per gap */
    size_t gap_count;             /* 0 where nothing is reconstructed */
    size_t observed, bridged;     /* how many frames and gaps have been */
    size_t tracks_started;
    atomic_size_t recalled;
} job;

static topotip_row *observed_row(const job *j, size_t number) {
    return &j->timeline->rows[j->timeline->observed_rows[number]];
}

/* Task 0 is the reference, wherever it lies, and task k + 1 is observed frame k. */
static topotip_status observe(void *context, size_t task, topotip_error *error) {
    const job *j = context;
    topotip_row *reference = &j->timeline->rows[j->timeline->reference_row];
    topotip_row *row = task == 0 ? reference : observed_row(j, task - 1);
    if (task > 0 && row == reference)
        return TOPOTIP_OK;
    TT_TRY(j->source.load(j->source.context, row->frame, &row->input, error));
    return tt_describe_cloud(&j->workshop, row->input->frame.cloud, row, error);
}

static topotip_status bridge(void *context, size_t gap, topotip_error *error) {
    const job *j = context;
    const topotip_row *before = observed_row(j, gap), *after = observed_row(j, gap + 1);
    if (after == before + 1)
        return TOPOTIP_OK;
    return j->workshop.settings->match == TOPOTIP_MATCH_ID
               ? tt_bridge_by_id(&j->workshop, before, after, &j->geodesics[gap], error)
               : tt_bridge(&j->workshop, before->network, after->network, &j->geodesics[gap],
                           error);
}

static topotip_status reconstruct(void *context, size_t number, topotip_error *error) {
    const job *j = context;
    topotip_row *row = &j->timeline->rows[number];
    if (row->observed)
        return TOPOTIP_OK;
    const tt_place place = j->timeline->places[number];
    const topotip_geodesic *geodesic = j->geodesics[place.gap];
    double *coordinates = calloc(geodesic->count, geodesic->dimension * sizeof(double));
    if (!coordinates)
        return TOPOTIP_NO_MEMORY;
    row->matching_stop = geodesic->stop;
    const topotip_cloud cloud = {.coordinates = coordinates,
                                 .count = geodesic->count,
                                 .dimension = geodesic->dimension,
                                 .is_distances =
                                     observed_row(j, place.gap + 1)->network->cloud.is_distances};
    const double share = tt_paced_share(j->timeline, place, j->workshop.settings->pace);
    topotip_status status =
        topotip_geodesic_frame(geodesic, share, coordinates, &row->dropped_variance, error);
    if (status == TOPOTIP_OK)
        status = tt_describe_cloud(&j->workshop, cloud, row, error);
    free(coordinates);
    return status == TOPOTIP_OK && j->workshop.settings->match == TOPOTIP_MATCH_ID
               ? tt_inherit_ids(observed_row(j, place.gap)->input, geodesic, row)
               : status;
}

static topotip_status measure_pose(const job *j, topotip_row *row) {
    tt_arena arena = {0};
    tt_pose pose;
    const topotip_status status =
        tt_find_pose(row->network, &row->profile, j->open_axes, &arena, &pose);
    if (status == TOPOTIP_OK) {
        const topotip_series *whole = &j->series->public;
        row->shift = tt_shift_between(&j->reference_pose, &pose);
        row->turn = tt_turn_between(&j->reference_pose, &pose);
        const size_t d = pose.covariance.rows;
        for (size_t i = 0; i < d * d && d <= TOPOTIP_COVARIANCE_AXES; i++)
            row->covariance[i / d][i % d] = pose.covariance.values[i];
        tt_measure_moments(&pose, whole->moments, whole->moment_count, row->moments);
    }
    tt_release(arena);
    return status;
}

static topotip_status measure(void *context, size_t number, topotip_error *error) {
    job *j = context;
    topotip_row *row = &j->timeline->rows[number];
    bool recalled;
    TT_TRY(tt_transport_to(&j->workshop, j->reference, row->network, &row->transport, &recalled,
                           error));
    j->recalled += recalled;
    tt_summarise_row(row);
    if (j->open_axes > 0)
        TT_TRY(measure_pose(j, row));
    TT_TRY(tt_field_by_id(&j->workshop, &j->timeline->rows[j->timeline->reference_row], row));
    row->tracks = calloc(row->cycles + 1, sizeof *row->tracks);
    if (!row->tracks)
        return TOPOTIP_NO_MEMORY;
    return number > 0 ? tt_link_cycles(&j->workshop, row - 1, row, error) : TOPOTIP_OK;
}

static void release_details(topotip_row *row) {
    topotip_prepared_free(row->input);
    topotip_network_free(row->network);
    topotip_transport_free(row->transport);
    free(row->tracks);
    row->input = NULL;
    row->network = NULL;
    row->transport = NULL;
    row->tracks = NULL;
}

static void retire(const job *j, topotip_row *row) {
    const tt_timeline *timeline = j->timeline;
    const bool to_be_paired =
        row->observed && timeline->observed_count < TT_SHORTEST_SERIES && row->input->frame.ids;
    if (j->schedule->sink && !j->schedule->keep_details && !to_be_paired &&
        row != &timeline->rows[timeline->reference_row])
        release_details(row);
}

/* An observed row's details serve to the end of its gap, and another's until the next row. */
static topotip_status hand_over(void *context, size_t number, topotip_error *error) {
    job *j = context;
    topotip_row *row = &j->timeline->rows[number], *before = number > 0 ? row - 1 : NULL;
    tt_number_tracks(before, row, &j->tracks_started);
    if (before && !before->observed)
        retire(j, before);
    if (before && row->observed) {
        const size_t gap = j->timeline->places[number].gap - 1;
        retire(j, observed_row(j, gap));
        topotip_geodesic_free(j->geodesics[gap]);
        j->geodesics[gap] = NULL;
    }
    return j->schedule->sink ? j->schedule->sink(j->schedule->sink_context, row, error)
                             : TOPOTIP_OK;
}

static topotip_status prepare_reference(job *j, topotip_error *error) {
    const topotip_row *row = &j->timeline->rows[j->timeline->reference_row];
    if (j->open_axes > 0)
        TT_TRY(tt_find_pose(row->network, &row->profile, j->open_axes, &j->series->arena,
                            &j->reference_pose));
    return topotip_reference_create(row->network, j->workshop.scale, j->workshop.settings,
                                    &j->reference, error);
}

static topotip_status run_batch(job *j, size_t first, size_t end, topotip_error *error) {
    const tt_timeline *timeline = j->timeline;
    const size_t last_gap = timeline->places[end - 1].gap;
    /* A gap's pace looks at the frame after its end. */
    const size_t observed = tt_min(last_gap + (j->gap_count > 0 ? 3 : 1), timeline->observed_count);
    const size_t bridged = tt_min(last_gap + 1, j->gap_count);
    const size_t unobserved = first > 0 ? j->observed + 1 : 0;
    TT_TRY(tt_run_tasks(&j->crew, (tt_tasks){observe, NULL, j, unobserved, observed + 1, false},
                        error));
    if (first == 0)
        TT_TRY(prepare_reference(j, error));
    if (j->gap_count > 0) {
        TT_TRY(
            tt_run_tasks(&j->crew, (tt_tasks){bridge, NULL, j, j->bridged, bridged, true}, error));
        TT_TRY(tt_run_tasks(&j->crew, (tt_tasks){reconstruct, NULL, j, first, end, false}, error));
    }
    j->observed = observed;
    j->bridged = bridged;
    return tt_run_tasks(&j->crew, (tt_tasks){measure, hand_over, j, first, end, true}, error);
}

static topotip_status make_room_for_moments(series *s, size_t axes) {
    const size_t count = tt_list_moments(axes, NULL);
    topotip_moment *moments = TT_NEW(&s->arena, topotip_moment, count);
    topotip_estimate *estimates =
        TT_NEW(&s->arena, topotip_estimate, count * s->timeline.row_count);
    if (s->arena.failed)
        return TOPOTIP_NO_MEMORY;
    s->public.moment_count = tt_list_moments(axes, moments);
    s->public.moments = moments;
    for (size_t i = 0; i < s->timeline.row_count; i++)
        s->timeline.rows[i].moments = estimates + i * count;
    return TOPOTIP_OK;
}

static topotip_status work(job *j, topotip_error *error) {
    series *s = j->series;
    const topotip_settings *settings = j->workshop.settings;
    const topotip_schedule *schedule = j->schedule;
    const tt_timeline *timeline = &s->timeline;
    tt_survey survey;
    TT_TRY(tt_survey_frames(j->source, schedule, settings, &s->arena, &survey, error));
    TT_TRY(tt_plan_timeline(survey.times, j->source.frame_count, schedule, &s->arena, &s->timeline,
                            error));
    TT_TRY(topotip_series_scale(j->source, schedule->reference, &j->workshop.scale, error));
    const size_t rows = timeline->row_count;
    const size_t threads = tt_min(tt_affordable_threads(settings, survey.working_bytes), rows);
    s->public = (topotip_series){.row_count = rows,
                                 .rows = timeline->rows,
                                 .reference_row = timeline->reference_row,
                                 .scale = j->workshop.scale,
                                 .threads = threads,
                                 .is_trajectory = survey.is_trajectory};
    j->open_axes = survey.open_axes;
    if (settings->fixed_axes)
        TT_TRY(make_room_for_moments(s, survey.open_axes));
    j->geodesics = TT_NEW(&s->arena, topotip_geodesic *, timeline->observed_count);
    if (!j->geodesics)
        return TOPOTIP_NO_MEMORY;
    j->gap_count = rows > timeline->observed_count ? timeline->observed_count - 1 : 0;
    j->crew = (tt_crew){threads, schedule->progress, schedule->context, 0, j->gap_count + rows};
    const size_t batch =
        threads *
        (size_t)fmax(fmin(BATCH_BYTES / (double)threads / survey.kept_bytes, MOST_ROWS_PER_THREAD),
                     LEAST_ROWS_PER_THREAD);
    for (size_t first = 0; first < rows; first += batch)
        TT_TRY(run_batch(j, first, tt_min(first + batch, rows), error));
    s->public.recalled = j->recalled;
    return TOPOTIP_OK;
}

topotip_status topotip_check_series(topotip_source source, const topotip_schedule *schedule,
                                    const topotip_settings *settings, topotip_series *outline,
                                    topotip_error *error) {
    tt_arena arena = {0};
    tt_survey survey = {.working_bytes = 1};
    tt_timeline timeline = {0};
    topotip_status status = tt_survey_frames(source, schedule, settings, &arena, &survey, error);
    if (status == TOPOTIP_OK)
        status =
            tt_plan_timeline(survey.times, source.frame_count, schedule, &arena, &timeline, error);
    *outline =
        (topotip_series){.row_count = timeline.row_count,
                         .reference_row = timeline.reference_row,
                         .threads = tt_affordable_threads(settings, fmax(survey.working_bytes, 1))};
    tt_release(arena);
    return tt_explain(status, error);
}

topotip_status topotip_series_run(topotip_source source, const topotip_schedule *schedule,
                                  const topotip_settings *settings, topotip_series **result,
                                  topotip_error *error) {
    *result = NULL;
    tt_arena arena = {0};
    series *s = TT_NEW(&arena, series, 1);
    if (!s)
        return tt_explain(TOPOTIP_NO_MEMORY, error);
    s->arena = arena;
    job j = {source, schedule, &s->timeline, .workshop = {settings, schedule->memo, 0},
             .series = s};
    const topotip_status status = work(&j, error);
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
    for (size_t i = 0; i < result->row_count; i++)
        release_details(&((series *)result)->timeline.rows[i]);
    tt_release(((series *)result)->arena);
}
