#include "app/run/compute.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "app/base/numbers.h"

/* A group with fewer rows per thread than this would leave threads waiting. */
enum { ROWS_PER_THREAD = 8 };

static topotip_status in_group(const group_results *result, topotip_status status,
                               topotip_error *error) {
    const topotip_error cause = *error;
    if (status != TOPOTIP_OK && status != TOPOTIP_CALLBACK_FAILED && result->group.name)
        describe_failure(error, "in group %s: %s", result->group.name, cause.message);
    return status;
}

static topotip_schedule schedule_of(const run_results *run, const group_results *result) {
    topotip_schedule schedule = run->request.schedule;
    schedule.reference = result->reference;
    schedule.keep_details = run->request.all_pairs;
    return schedule;
}

static topotip_status check_group(run_results *run, group_results *result, topotip_error *error) {
    const run_request *request = &run->request;
    if (request->reference &&
        !find_reference(&result->group, request->reference, &result->reference, error))
        return TOPOTIP_BAD_SETTING;
    const topotip_schedule schedule = schedule_of(run, result);
    topotip_series outline = {0};
    topotip_status status = fit_group(&result->group, result->reference, error);
    if (status == TOPOTIP_OK)
        status = topotip_check_series(source_of(&result->group), &schedule, &request->settings,
                                      &outline, error);
    run->threads =
        result == run->groups || outline.threads < run->threads ? outline.threads : run->threads;
    run->most_rows = outline.row_count > run->most_rows ? outline.row_count : run->most_rows;
    return status == TOPOTIP_OK && request->all_pairs
               ? topotip_check_all_pairs(outline.row_count, error)
               : status;
}

static bool check_is_series(const input_series *input, topotip_error *error) {
    const char *path = input->files.paths[0];
    size_t points = 0;
    for (size_t i = 0; i < input->store.frame_count; i++)
        points += input->store.frames[i]->count;
    if (input->files.count == 1 && !input->time_name && reads_signals(input->request))
        return input->request->window > 0 ||
               FAIL(error, "--delay makes one cloud of %s; add --window to cut it into frames",
                    path);
    if (input->files.count == 1 && !input->time_name && input->numbered == 1 &&
        strcmp(input->format, "table") == 0 && !input->request->distances)
        return FAIL(error,
                    "%s has no time column, so it is one frame and not a series. Name that column "
                    "with --time (the columns of numbers are %s), or give a file per frame; for a "
                    "signal, see --delay and --window",
                    path, list_names(input->chosen.names, input->chosen.width).text);
    if (input->files.count == 1 && !input->time_name && input->numbered == 1)
        return FAIL(error, "%s holds one frame and not a series; give a file per frame", path);
    return input->store.frame_count <= 2 || input->store.frame_count < points ||
           FAIL(error,
                "%s: no two rows have the same time, so each frame would be a single point. A "
                "frame needs a row for each of its points; see --time, or for a signal --delay and "
                "--window",
                path);
}

topotip_status check_groups(run_results *run, topotip_error *error) {
    if (!check_is_series(run->input, error))
        return TOPOTIP_BAD_INPUT;
    const size_t count = run->request.settings.groups = count_groups(run->input);
    if (!(run->groups = calloc(count, sizeof *run->groups)))
        return status_of(OUT_OF_MEMORY(error));
    topotip_status status = TOPOTIP_OK;
    for (size_t first = 0; run->group_count < count && status == TOPOTIP_OK;) {
        group_results *result = &run->groups[run->group_count++];
        result->group = group_from(run->input, first, run->request.settings.seed);
        first += result->group.frame_count;
        status = in_group(result, check_group(run, result, error), error);
    }
    return status;
}

static topotip_status add_extras(const run_results *run, const topotip_schedule *schedule,
                                 group_results *result, topotip_error *error) {
    const run_request *request = &run->request;
    const size_t rows = result->series->row_count;
    result->bands = request->replicates > 0 ? calloc(rows, sizeof *result->bands) : NULL;
    result->pairs = request->all_pairs ? calloc(rows, rows * sizeof *result->pairs) : NULL;
    if ((request->replicates > 0 && !result->bands) || (request->all_pairs && !result->pairs))
        return status_of(OUT_OF_MEMORY(error));
    topotip_status status = TOPOTIP_OK;
    if (result->bands)
        status = topotip_bootstrap(result->series, source_of(&result->group), schedule,
                                   &request->settings, request->replicates, result->bands, error);
    if (result->pairs && status == TOPOTIP_OK)
        status = topotip_all_pairs(result->series, schedule, &request->settings, result->pairs,
                                   &result->unconverged_pairs, error);
    return status;
}

typedef struct group_sink {
    detail_tables *details;
    const run_extension *extension;
    group_results *result;
} group_sink;

static bool note_stray_place(group_results *result, const topotip_row *row, topotip_error *error) {
    if (result->has_stray_place || !row->observed || !row->input ||
        row->profile.identical_strays == 0)
        return true;
    const input_frame *frame = result->group.frames[row->frame];
    loaded_frame loaded;
    result->has_stray_place = load_frame(&result->group.input->store, frame, &loaded, error);
    const size_t point = row->input->rows[row->profile.identical_row];
    for (size_t k = 0; result->has_stray_place && k < frame->width && k < STRAY_COORDINATES; k++)
        result->stray_place[k] = loaded.values[point * frame->width + k];
    free_loaded(&loaded);
    return result->has_stray_place;
}

static topotip_status take_row(void *context, const topotip_row *row, topotip_error *error) {
    const group_sink *sink = context;
    const run_extension *e = sink->extension;
    use_plain_numbers();
    bool cut_off = false;
    for (size_t i = 0; i < row->network->bar_count; i++)
        cut_off |= row->network->bars[i].cut_off;
    sink->result->cut_off_rows += cut_off;
    if (row->input && row->input->covering_radius > sink->result->covering_radius)
        sink->result->covering_radius = row->input->covering_radius;
    return status_of(note_stray_place(sink->result, row, error) &&
                     write_details(sink->details, row, error) &&
                     (!e || e->observe(e->context, sink->details->group, row, error)));
}

static topotip_status compute(const run_results *run, const topotip_memo *memo,
                              detail_tables *details, group_results *result, topotip_error *error) {
    const topotip_settings *settings = &run->request.settings;
    topotip_schedule schedule = schedule_of(run, result);
    group_sink sink = {details, run->request.extension, result};
    schedule.memo = memo;
    schedule.sink = take_row;
    schedule.sink_context = &sink;
    details->group = &result->group;
    topotip_status status =
        topotip_series_run(source_of(&result->group), &schedule, settings, &result->series, error);
    if (status == TOPOTIP_OK)
        status = topotip_find_events(result->series, settings, &result->findings, error);
    if (status == TOPOTIP_OK)
        status = add_extras(run, &schedule, result, error);
    return in_group(result, status, error);
}

/* Each group's rows wait in memory until those before it have been written. */
static topotip_status compute_side_by_side(const run_results *run, const topotip_memo *memo,
                                           detail_tables *details, topotip_error *error) {
    const topotip_schedule *schedule = &run->request.schedule;
    run_results alone = *run;
    alone.request.settings.threads = 1;
    alone.request.schedule.progress = NULL;
    _Atomic topotip_status status = TOPOTIP_OK;
#pragma omp parallel for ordered schedule(dynamic) num_threads((int)run->threads)
    for (size_t g = 0; g < run->group_count; g++) {
        held_details held = {0};
        topotip_error cause = {0};
        topotip_status outcome = status;
        if (outcome == TOPOTIP_OK)
            outcome = status_of(hold_details(details, &held, &cause));
        if (outcome == TOPOTIP_OK)
            outcome = compute(&alone, memo, &held.tables, &run->groups[g], &cause);
#pragma omp ordered
        if (status == TOPOTIP_OK) {
            if (outcome == TOPOTIP_OK)
                outcome = status_of(pass_on_details(&held, details, &cause));
            if (outcome == TOPOTIP_OK && schedule->progress &&
                !schedule->progress(schedule->context, g + 1, run->group_count)) {
                describe_failure(&cause, "cancelled");
                outcome = TOPOTIP_CANCELLED;
            }
            *error = cause;
            status = outcome;
        }
        free_held(&held);
    }
    return status;
}

topotip_status compute_groups(run_results *run, const topotip_memo *memo, detail_tables *details,
                              topotip_error *error) {
    if (run->threads > 1 && run->group_count >= run->threads &&
        run->most_rows < ROWS_PER_THREAD * run->threads)
        return compute_side_by_side(run, memo, details, error);
    run->threads = run->threads < run->most_rows ? run->threads : run->most_rows;
    topotip_status status = TOPOTIP_OK;
    for (size_t g = 0; g < run->group_count && status == TOPOTIP_OK; g++)
        status = compute(run, memo, details, &run->groups[g], error);
    return status;
}
