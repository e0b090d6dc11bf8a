#include "series/scan.h"

#include <math.h>

#include "base/budget.h"
#include "base/error.h"
#include "base/work.h"
#include "cloud/ids.h"
#include "geodesic/geodesic.h"
#include "network/network.h"
#include "series/source.h"
#include "series/timeline.h"
#include "transport/rank.h"

/* So that sums and differences of times are finite. */
static const double MAX_TIME = 1e300;

static topotip_status check_schedule(const topotip_schedule *schedule, size_t frame_count,
                                     topotip_error *error) {
    if (schedule->reference >= frame_count)
        return TT_FAIL(error, TOPOTIP_BAD_SETTING, "the reference is frame %zu of only %zu",
                       schedule->reference, frame_count);
    if (schedule->steps > 0 && schedule->keyframes > 0)
        return TT_FAIL(error, TOPOTIP_BAD_SETTING,
                       "steps and keyframes both say where to reconstruct; give one of them");
    if (schedule->keyframes == 1 || schedule->keyframes > frame_count)
        return TT_FAIL(error, TOPOTIP_BAD_SETTING,
                       "keyframes is %zu, but must be between 2 and the number of frames, %zu",
                       schedule->keyframes, frame_count);
    const double rows = (double)(frame_count - 1) * ((double)schedule->steps + 1) + 1;
    if (rows > TOPOTIP_MAX_ROWS)
        return TT_ADVISE(error, TOPOTIP_TOO_LARGE, TOPOTIP_TAKE_FEWER_FRAMES,
                         "the series would have %.0f frames, past the limit of %d; keep fewer",
                         rows, TOPOTIP_MAX_ROWS);
    return TOPOTIP_OK;
}

static topotip_status check_ids(const topotip_frame *frame, topotip_error *error) {
    if (!frame->ids)
        return TOPOTIP_OK;
    tt_arena arena = {0};
    const tt_keyed_row *rows = tt_rows_by_id(frame->ids, frame->cloud.count, &arena);
    topotip_status status = rows ? TOPOTIP_OK : TOPOTIP_NO_MEMORY;
    for (size_t i = 1; i < frame->cloud.count && status == TOPOTIP_OK; i++)
        if (rows[i].key == rows[i - 1].key)
            status = TT_FAIL(error, TOPOTIP_BAD_INPUT,
                             "at time %.16g, points %zu and %zu have the same id", frame->time,
                             rows[i - 1].row, rows[i].row);
    tt_release(arena);
    return status;
}

/* `before` is the frame before it, or itself if it is the first. */
static topotip_status check_frame(const topotip_frame *frame, const topotip_frame *before,
                                  size_t number, topotip_error *error) {
    const topotip_cloud cloud = frame->cloud;
    topotip_error cause;
    const topotip_status status = tt_check_values(cloud, &cause);
    if (status != TOPOTIP_OK)
        return TT_ADVISE(error, status, cause.remedy, "at time %.16g: %s", frame->time,
                         cause.message);
    TT_TRY(check_ids(frame, error));
    if (!(fabs(frame->time) <= MAX_TIME) || (number > 0 && frame->time <= before->time))
        return TT_FAIL(error, TOPOTIP_BAD_INPUT,
                       "frame %zu has time %.16g, but times must be finite and ascend, and be at "
                       "most 1e300 in magnitude",
                       number, frame->time);
    if (cloud.is_distances != before->cloud.is_distances)
        return TT_FAIL(
            error, TOPOTIP_BAD_INPUT,
            "the frames at %.16g and %.16g differ in kind: all must be distances, or points",
            before->time, frame->time);
    if ((cloud.box == NULL) != (before->cloud.box == NULL))
        return TT_ADVISE(error, TOPOTIP_BAD_INPUT, TOPOTIP_LEAVE_OUT_BOX,
                         "the frames at %.16g and %.16g differ in kind: only one has a periodic "
                         "box; leave the box out",
                         before->time, frame->time);
    if (!cloud.is_distances && cloud.dimension != before->cloud.dimension)
        return TT_FAIL(error, TOPOTIP_BAD_INPUT,
                       "frame %zu has %zu coordinates, but the first has %zu", number,
                       cloud.dimension, before->cloud.dimension);
    return TOPOTIP_OK;
}

static topotip_status scan_frame(const topotip_frame *frame, const topotip_frame *before,
                                 size_t number, const topotip_schedule *schedule,
                                 const topotip_settings *settings, tt_input_summary *summary,
                                 topotip_error *error) {
    const topotip_cloud cloud = frame->cloud;
    const bool reconstructs = schedule->steps > 0 || schedule->keyframes > 0;
    TT_TRY(check_frame(frame, before, number, error));
    if (reconstructs)
        TT_TRY(tt_check_ends(before->cloud, cloud, error));
    if (reconstructs && settings->match == TOPOTIP_MATCH_ID && !frame->ids)
        return TT_ADVISE(error, TOPOTIP_BAD_SETTING, TOPOTIP_GIVE_IDS,
                         "matching by id needs the points' ids; give them");
    if (settings->fixed_axes && cloud.is_distances)
        return TT_FAIL(
            error, TOPOTIP_BAD_SETTING,
            "fixed axes compare the coordinates' means and spreads, and distances have none");
    if (settings->fixed_axes && cloud.box)
        return TT_ADVISE(error, TOPOTIP_BAD_SETTING, TOPOTIP_LEAVE_OUT_BOX,
                         "fixed axes compare the coordinates' means and spreads, and points in a "
                         "periodic box have none; leave the box out");
    summary->times[number] = frame->time;
    if (cloud.is_trajectory)
        summary->is_trajectory = true;
    summary->open_axes = cloud.is_distances || cloud.box ? 0 : cloud.dimension;
    return TOPOTIP_OK;
}

static void include_frame(const topotip_prepared *loaded, tt_workload *work) {
    const topotip_cloud cloud = loaded->frame.cloud;
    const size_t source_points = tt_max(tt_source_points(loaded), work->source_points);
    if (cloud.count > work->points)
        *work = tt_network_workload(cloud, TT_SERIES, work->settings);
    work->source_points = source_points;
}

static void include_schedule(const topotip_schedule *schedule, size_t frame_count, bool has_ids,
                             tt_workload *work) {
    const size_t observed = schedule->keyframes > 0 ? schedule->keyframes : frame_count;
    work->rows = frame_count + (frame_count - 1) * schedule->steps;
    work->reconstructs = schedule->steps > 0 || schedule->keyframes > 0;
    work->pairs_rows = schedule->keep_details;
    if (schedule->keep_details)
        work->rows_kept = work->rows;
    else if (has_ids && observed < TT_SHORTEST_SERIES)
        work->rows_kept = observed;
}

/* Raises the work's rank to that of the frames, or until it does not fit. */
static topotip_status forecast_ranks(topotip_source source, size_t reference, tt_workload *work,
                                     topotip_error *error) {
    const volatile int *cancel = work->settings->cancel;
    double scale;
    TT_TRY(tt_series_scale(source, reference, cancel, &scale, error));
    for (size_t i = 0; i < source.frame_count && (i == 0 || tt_fits(work)); i++) {
        topotip_prepared *loaded;
        size_t rank;
        TT_TRY(tt_load_frame(source, i, &loaded, error));
        const topotip_status status = tt_forecast_rank(loaded->frame.cloud, scale, cancel, &rank);
        topotip_prepared_free(loaded);
        TT_TRY(status);
        work->rank = tt_max(work->rank, rank);
    }
    return TOPOTIP_OK;
}

/* A forecast takes another pass, so ranks are taken as full where every thread has the memory for
 * that. So are those of lifted frames that are held together, since no pass sees them. */
static topotip_status check_memory(topotip_source source, size_t reference, tt_workload *work,
                                   topotip_error *error) {
    const topotip_settings *settings = work->settings;
    TT_TRY(tt_check_size(work, error));
    if (!tt_has_unknown_rank(work))
        return tt_check_budget(work, error);
    work->rank = work->points;
    const bool is_roomy =
        tt_fits(work) && tt_threads_within_memory(work) == tt_thread_count(settings);
    const bool holds_lifted =
        work->pairs_rows && work->reconstructs && settings->geodesic == TOPOTIP_EMBED_LIFTED;
    if (!is_roomy && !holds_lifted) {
        work->rank = 0;
        TT_TRY(forecast_ranks(source, reference, work, error));
    }
    return tt_check_budget(work, error);
}

topotip_status tt_scan_frames(topotip_source source, const topotip_schedule *schedule,
                              const topotip_settings *settings, tt_arena *arena,
                              tt_input_summary *summary, topotip_error *error) {
    TT_TRY(topotip_check_settings(settings, error));
    if (source.frame_count == 0)
        return TT_FAIL(error, TOPOTIP_BAD_INPUT, "a series needs at least one frame");
    TT_TRY(check_schedule(schedule, source.frame_count, error));
    *summary = (tt_input_summary){.times = TT_NEW(arena, double, source.frame_count),
                                  .work.settings = settings};
    topotip_status status = summary->times ? TOPOTIP_OK : TOPOTIP_NO_MEMORY;
    topotip_prepared *before = NULL;
    for (size_t i = 0; i < source.frame_count && status == TOPOTIP_OK; i++) {
        topotip_prepared *loaded = NULL;
        status = tt_check_cancel(settings->cancel);
        if (status == TOPOTIP_OK)
            status = tt_load_frame(source, i, &loaded, error);
        if (status == TOPOTIP_OK)
            status = scan_frame(&loaded->frame, before ? &before->frame : &loaded->frame, i,
                                schedule, settings, summary, error);
        if (status == TOPOTIP_OK)
            include_frame(loaded, &summary->work);
        topotip_prepared_free(before);
        before = loaded;
    }
    const bool has_ids = before && before->frame.ids;
    topotip_prepared_free(before);
    TT_TRY(status);
    include_schedule(schedule, source.frame_count, has_ids, &summary->work);
    return check_memory(source, schedule->reference, &summary->work, error);
}
