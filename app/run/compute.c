#include "app/run/compute.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "app/base/numbers.h"

/* A group with fewer rows per thread than this would leave threads waiting. */
enum { ROWS_PER_THREAD = 8 };

static topotip_status in_group(const run_results *run, topotip_status status,
                               topotip_error *error) {
    const topotip_error cause = *error;
    if (status != TOPOTIP_OK && status != TOPOTIP_CALLBACK_FAILED && run->group.name)
        describe_failure(error, "in group %s: %s", run->group.name, cause.message);
    return status;
}

static topotip_schedule schedule_of(const all_results *all, const run_results *run) {
    topotip_schedule schedule = all->request.schedule;
    schedule.reference = run->reference;
    schedule.keep_details = all->request.all_pairs;
    return schedule;
}

static topotip_status check_group(all_results *all, run_results *run, topotip_error *error) {
    const run_request *request = &all->request;
    if (request->reference &&
        !find_reference(&run->group, request->reference, &run->reference, error))
        return TOPOTIP_BAD_SETTING;
    const topotip_schedule schedule = schedule_of(all, run);
    topotip_series outline = {0};
    topotip_status status = fit_group(&run->group, run->reference, error);
    if (status == TOPOTIP_OK)
        status = topotip_check_series(source_of(&run->group), &schedule, &request->settings,
                                      &outline, error);
    all->threads =
        run == all->groups || outline.threads < all->threads ? outline.threads : all->threads;
    all->most_rows = outline.row_count > all->most_rows ? outline.row_count : all->most_rows;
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

topotip_status check_groups(all_results *all, topotip_error *error) {
    if (!check_is_series(all->input, error))
        return TOPOTIP_BAD_INPUT;
    const size_t count = all->request.settings.groups = count_groups(all->input);
    if (!(all->groups = calloc(count, sizeof *all->groups)))
        return status_of(OUT_OF_MEMORY(error));
    topotip_status status = TOPOTIP_OK;
    for (size_t first = 0; all->group_count < count && status == TOPOTIP_OK;) {
        run_results *run = &all->groups[all->group_count++];
        run->group = group_from(all->input, first, all->request.settings.seed);
        first += run->group.frame_count;
        status = in_group(run, check_group(all, run, error), error);
    }
    return status;
}

static topotip_status add_extras(const all_results *all, const topotip_schedule *schedule,
                                 run_results *run, topotip_error *error) {
    const run_request *request = &all->request;
    const size_t rows = run->series->row_count;
    run->bands = request->replicates > 0 ? calloc(rows, sizeof *run->bands) : NULL;
    run->pairs = request->all_pairs ? calloc(rows, rows * sizeof *run->pairs) : NULL;
    if ((request->replicates > 0 && !run->bands) || (request->all_pairs && !run->pairs))
        return status_of(OUT_OF_MEMORY(error));
    topotip_status status = TOPOTIP_OK;
    if (run->bands)
        status = topotip_bootstrap(run->series, source_of(&run->group), schedule,
                                   &request->settings, request->replicates, run->bands, error);
    if (run->pairs && status == TOPOTIP_OK)
        status = topotip_all_pairs(run->series, schedule, &request->settings, run->pairs,
                                   &run->unconverged_pairs, error);
    return status;
}

typedef struct group_sink {
    detail_tables *details;
    const run_extension *extension;
    run_results *run;
} group_sink;

static bool note_stray_place(run_results *run, const topotip_row *row, topotip_error *error) {
    if (run->has_stray_place || !row->observed || !row->input || row->profile.identical_strays == 0)
        return true;
    const input_frame *frame = run->group.frames[row->frame];
    loaded_frame loaded;
    run->has_stray_place = load_frame(&run->group.input->store, frame, &loaded, error);
    const size_t point = row->input->rows[row->profile.identical_row];
    for (size_t k = 0; run->has_stray_place && k < frame->width && k < STRAY_COORDINATES; k++)
        run->stray_place[k] = loaded.values[point * frame->width + k];
    free_loaded(&loaded);
    return run->has_stray_place;
}

static topotip_status take_row(void *context, const topotip_row *row, topotip_error *error) {
    const group_sink *sink = context;
    const run_extension *e = sink->extension;
    use_plain_numbers();
    bool cut_off = false;
    for (size_t i = 0; i < row->network->bar_count; i++)
        cut_off |= row->network->bars[i].cut_off;
    sink->run->cut_off_rows += cut_off;
    if (row->input && row->input->covering_radius > sink->run->covering_radius)
        sink->run->covering_radius = row->input->covering_radius;
    return status_of(note_stray_place(sink->run, row, error) &&
                     write_details(sink->details, row, error) &&
                     (!e || e->observe(e->context, sink->details->group, row, error)));
}

static topotip_status compute(const all_results *all, const topotip_memo *memo,
                              detail_tables *details, run_results *run, topotip_error *error) {
    const topotip_settings *settings = &all->request.settings;
    topotip_schedule schedule = schedule_of(all, run);
    group_sink sink = {details, all->request.extension, run};
    schedule.memo = memo;
    schedule.sink = take_row;
    schedule.sink_context = &sink;
    details->group = &run->group;
    topotip_status status =
        topotip_series_run(source_of(&run->group), &schedule, settings, &run->series, error);
    if (status == TOPOTIP_OK)
        status = topotip_find_events(run->series, settings, &run->findings, error);
    if (status == TOPOTIP_OK)
        status = add_extras(all, &schedule, run, error);
    return in_group(run, status, error);
}

/* Each group's rows wait in memory until those before it have been written. */
static topotip_status compute_side_by_side(const all_results *all, const topotip_memo *memo,
                                           detail_tables *details, topotip_error *error) {
    const topotip_schedule *schedule = &all->request.schedule;
    all_results alone = *all;
    alone.request.settings.threads = 1;
    alone.request.schedule.progress = NULL;
    _Atomic topotip_status status = TOPOTIP_OK;
#pragma omp parallel for ordered schedule(dynamic) num_threads((int)all->threads)
    for (size_t g = 0; g < all->group_count; g++) {
        held_details held = {0};
        topotip_error cause = {0};
        topotip_status outcome = status;
        if (outcome == TOPOTIP_OK)
            outcome = status_of(hold_details(details, &held, &cause));
        if (outcome == TOPOTIP_OK)
            outcome = compute(&alone, memo, &held.tables, &all->groups[g], &cause);
#pragma omp ordered
        if (status == TOPOTIP_OK) {
            if (outcome == TOPOTIP_OK)
                outcome = status_of(pass_on_details(&held, details, &cause));
            if (outcome == TOPOTIP_OK && schedule->progress &&
                !schedule->progress(schedule->context, g + 1, all->group_count)) {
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

topotip_status compute_groups(all_results *all, const topotip_memo *memo, detail_tables *details,
                              topotip_error *error) {
    if (all->threads > 1 && all->group_count >= all->threads &&
        all->most_rows < ROWS_PER_THREAD * all->threads)
        return compute_side_by_side(all, memo, details, error);
    all->threads = all->threads < all->most_rows ? all->threads : all->most_rows;
    topotip_status status = TOPOTIP_OK;
    for (size_t g = 0; g < all->group_count && status == TOPOTIP_OK; g++)
        status = compute(all, memo, details, &all->groups[g], error);
    return status;
}
