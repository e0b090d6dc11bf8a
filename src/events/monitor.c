#include "topotip/monitor.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "events/warning.h"
#include "profile/moments.h"
#include "series/baseline.h"
#include "series/scan.h"
#include "series/tracks.h"

/* The first frame, with all that follows from it. */
typedef struct origin {
    tt_arena arena;
    topotip_row row;
    tt_baseline baseline;
    double scale;
    bool has_scale; /* or else no frame has had any spread yet, and it is 1 */
} origin;

struct topotip_monitor {
    topotip_settings settings;
    topotip_windowing windowing;
    const topotip_memo *memo;
    origin *origin; /* NULL before the first frame */
    size_t count, tracks_started;
    topotip_row latest;

    /* The last rows that are evidence, without their details, and room for the next. */
    size_t watched;
    topotip_row recent[TT_WATCHED_FRAMES];
};

static void free_row(topotip_row *row) {
    tt_release_details(row);
    free(row->tracks);
    free(row->moments);
}

static void free_origin(origin *first) {
    if (!first)
        return;
    topotip_reference_free(first->baseline.reference);
    free_row(&first->row);
    tt_release(first->arena);
}

static tt_stage_context stages_of(const topotip_monitor *monitor, const origin *first) {
    return (tt_stage_context){&monitor->settings, monitor->memo, first->scale};
}

static topotip_status load_row(const tt_stage_context *stages, const topotip_frame *frame,
                               topotip_row *row, topotip_error *error) {
    *row = (topotip_row){.time = frame->time, .tau = NAN, .observed = true};
    TT_TRY(topotip_prepare_frame(frame, &(topotip_preparation){0}, &row->input, error));
    return tt_cached_network(stages, row->input->frame.cloud, row, error);
}

static topotip_status fill_origin(const topotip_monitor *monitor, const topotip_frame *frame,
                                  size_t open_axes, origin *first, topotip_error *error) {
    const bool fixed_axes = monitor->settings.fixed_axes;
    const size_t channels = monitor->windowing.channels;
    const size_t count = tt_list_moments(open_axes, fixed_axes, channels, NULL);
    topotip_moment *moments = TT_NEW(&first->arena, topotip_moment, count);
    if (!moments)
        return TOPOTIP_NO_MEMORY;
    tt_list_moments(open_axes, fixed_axes, channels, moments);
    first->baseline = (tt_baseline){
        .row = &first->row, .open_axes = open_axes, .moment_count = count, .moments = moments};
    const tt_stage_context stages = stages_of(monitor, first);
    TT_TRY(load_row(&stages, frame, &first->row, error));
    return tt_prepare_baseline(&stages, &first->arena, &first->baseline, error);
}

/* Refuses what a series of the first frame and this one would. */
static topotip_status check_frame(const topotip_monitor *monitor, const topotip_frame *frame,
                                  size_t *open_axes, topotip_error *error) {
    if (monitor->origin && !(frame->time > monitor->latest.time))
        return TT_FAIL(error, TOPOTIP_BAD_INPUT,
                       "a frame at time %.16g comes after one at %.16g, but times must ascend",
                       frame->time, monitor->latest.time);
    const topotip_frame both[] = {monitor->origin ? monitor->origin->row.input->frame : *frame,
                                  *frame};
    tt_arena arena = {0};
    tt_input_summary summary = {0};
    const topotip_status status =
        tt_scan_frames(topotip_array_source(both, monitor->origin ? 2 : 1), &(topotip_schedule){0},
                       &monitor->settings, &arena, &summary, error);
    tt_release(arena);
    *open_axes = summary.open_axes;
    return status;
}

/* Writes a new origin where there is none yet, or where this frame is the first to have a scale. */
static topotip_status find_origin(const topotip_monitor *monitor, const topotip_frame *frame,
                                  origin **first, topotip_error *error) {
    size_t open_axes;
    TT_TRY(check_frame(monitor, frame, &open_axes, error));
    if (monitor->origin && monitor->origin->has_scale)
        return TOPOTIP_OK;
    topotip_prepared *prepared;
    double scale;
    TT_TRY(topotip_prepare_frame(frame, &(topotip_preparation){0}, &prepared, error));
    const topotip_status status = topotip_cloud_scale(prepared->frame.cloud, &scale, error);
    topotip_prepared_free(prepared);
    if (status != TOPOTIP_OK || (monitor->origin && scale == 0))
        return status;
    tt_arena arena = {0};
    *first = TT_NEW(&arena, origin, 1);
    if (!*first)
        return TOPOTIP_NO_MEMORY;
    **first = (origin){.arena = arena, .scale = scale > 0 ? scale : 1, .has_scale = scale > 0};
    return fill_origin(monitor, monitor->origin ? &monitor->origin->row.input->frame : frame,
                       open_axes, *first, error);
}

static topotip_status measure(const topotip_monitor *monitor, const origin *first,
                              const topotip_frame *frame, topotip_row *row, topotip_error *error) {
    const tt_stage_context stages = stages_of(monitor, first);
    TT_TRY(load_row(&stages, frame, row, error));
    row->frame = monitor->count;
    row->moments = calloc(first->baseline.moment_count + 1, sizeof *row->moments);
    if (!row->moments)
        return TOPOTIP_NO_MEMORY;
    bool recalled;
    return tt_measure_row(&stages, &first->baseline, monitor->count > 0 ? &monitor->latest : NULL,
                          row, &recalled, error);
}

/* Puts the row after the recent ones, with a copy of its moments, and does not yet count it. */
static topotip_status warn(topotip_monitor *monitor, const origin *first, const topotip_row *row,
                           double *warning) {
    const size_t moment_count = first->baseline.moment_count;
    topotip_row *added = &monitor->recent[monitor->watched];
    free(added->moments);
    *added = *row;
    added->input = NULL;
    added->network = NULL;
    added->transport = NULL;
    added->tracks = added->clusters = NULL;
    added->moments = calloc(moment_count + 1, sizeof *added->moments);
    if (!added->moments)
        return TOPOTIP_NO_MEMORY;
    memcpy(added->moments, row->moments, moment_count * sizeof *row->moments);
    const topotip_series series = {.row_count = monitor->watched + 1,
                                   .rows = monitor->recent,
                                   .scale = first->scale,
                                   .moment_count = moment_count,
                                   .moments = first->baseline.moments,
                                   .is_trajectory = row->input->frame.cloud.is_trajectory,
                                   .windowing = monitor->windowing};
    tt_arena arena = {0};
    tt_evidence evidence;
    const topotip_status status =
        tt_gather_evidence(&series, &monitor->settings, &arena, &evidence);
    if (status == TOPOTIP_OK)
        *warning = tt_warning(&evidence, monitor->watched);
    tt_release(arena);
    return status;
}

static void count_as_watched(topotip_monitor *monitor) {
    monitor->watched++;
    if (monitor->watched < TT_WATCHED_FRAMES)
        return;
    monitor->watched--;
    free(monitor->recent[0].moments);
    memmove(monitor->recent, monitor->recent + 1, monitor->watched * sizeof *monitor->recent);
    monitor->recent[monitor->watched].moments = NULL;
}

/* Takes over the row, and `first` unless it is NULL. */
static void keep_row(topotip_monitor *monitor, origin *first, const topotip_row *row) {
    if (first) {
        free_origin(monitor->origin);
        monitor->origin = first;
    }
    if (tt_is_evidence(row))
        count_as_watched(monitor);
    tt_number_tracks(monitor->count > 0 ? &monitor->latest : NULL, row, &monitor->tracks_started);
    free_row(&monitor->latest);
    monitor->latest = *row;
    monitor->count++;
}

topotip_status topotip_monitor_push(topotip_monitor *monitor, const topotip_frame *frame,
                                    topotip_reading *reading, topotip_error *error) {
    origin *made = NULL;
    topotip_row row = {0};
    double warning = 0;
    topotip_status status = find_origin(monitor, frame, &made, error);
    const origin *first = made ? made : monitor->origin;
    if (status == TOPOTIP_OK)
        status = measure(monitor, first, frame, &row, error);
    if (status == TOPOTIP_OK && tt_is_evidence(&row))
        status = warn(monitor, first, &row, &warning);
    if (status != TOPOTIP_OK) {
        free_origin(made);
        free_row(&row);
        return tt_explain(status, error);
    }
    keep_row(monitor, made, &row);
    *reading = (topotip_reading){&monitor->latest, warning, first->baseline.moment_count,
                                 first->baseline.moments};
    return TOPOTIP_OK;
}

topotip_status topotip_monitor_create(const topotip_settings *settings, topotip_windowing windowing,
                                      const topotip_memo *memo, topotip_monitor **monitor,
                                      topotip_error *error) {
    *monitor = NULL;
    TT_TRY(topotip_check_settings(settings, error));
    *monitor = malloc(sizeof **monitor);
    if (!*monitor)
        return tt_explain(TOPOTIP_NO_MEMORY, error);
    **monitor = (topotip_monitor){.settings = *settings, .windowing = windowing, .memo = memo};
    return TOPOTIP_OK;
}

void topotip_monitor_free(topotip_monitor *monitor) {
    if (!monitor)
        return;
    for (size_t i = 0; i < TT_WATCHED_FRAMES; i++)
        free(monitor->recent[i].moments);
    free_row(&monitor->latest);
    free_origin(monitor->origin);
    free(monitor);
}
