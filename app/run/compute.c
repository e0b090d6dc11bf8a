#include "app/run/compute.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "app/base/numbers.h"
#include "app/run/locations.h"
#include "app/run/plan.h"

/* A group with fewer rows per thread than this would leave threads waiting. */
enum { ROWS_PER_THREAD = 8 };

typedef struct group_job {
    const run_results *run;
    const run_hooks *hooks;
    group_results *result;
    void *stream; /* of the hooks' row_writer */
} group_job;

static bool note_stray_place(group_results *result, const topotip_row *row, topotip_error *error) {
    if (result->has_stray_place || !row->observed || !row->input ||
        row->profile.identical_strays == 0)
        return true;
    result->has_stray_place =
        load_place(&result->group, row->frame, row->input->rows[row->profile.identical_row],
                   STRAY_COORDINATES, result->stray_place, error);
    return result->has_stray_place;
}

static bool has_cut_off_bar(const topotip_network *network) {
    for (size_t i = 0; i < network->bar_count; i++)
        if (network->bars[i].cut_off)
            return true;
    return false;
}

static topotip_status take_row(void *context, const topotip_row *row, topotip_error *error) {
    const group_job *job = context;
    group_results *result = job->result;
    use_plain_numbers(); /* on whichever of the library's threads this is */
    if (has_cut_off_bar(row->network))
        result->cut_off_rows++;
    if (row->input && row->input->covering_radius > result->covering_radius)
        result->covering_radius = row->input->covering_radius;
    const bool ok =
        note_stray_place(result, row, error) && job->hooks->rows.write(job->stream, row, error);
    return status_of(ok, error);
}

topotip_status discard_details(void *context, const topotip_row *row, topotip_error *error) {
    (void)context;
    (void)row;
    (void)error;
    return TOPOTIP_OK;
}

static bool add_bands(const command_options *options, const topotip_schedule *schedule,
                      group_results *result, topotip_error *error) {
    result->bands = calloc(result->series->row_count, sizeof *result->bands);
    if (!result->bands)
        return OUT_OF_MEMORY(error);
    return topotip_bootstrap(result->series, source_of(&result->group), schedule,
                             &options->settings, options->bootstrap, result->bands,
                             error) == TOPOTIP_OK;
}

static bool add_pairs(const command_options *options, const topotip_schedule *schedule,
                      group_results *result, topotip_error *error) {
    const size_t rows = result->series->row_count;
    result->pairs = calloc(rows, rows * sizeof *result->pairs);
    if (!result->pairs)
        return OUT_OF_MEMORY(error);
    return topotip_all_pairs(result->series, schedule, &options->settings, result->pairs,
                             &result->unconverged_pairs, error) == TOPOTIP_OK;
}

static bool compute_group(group_job *job, bool buffered, topotip_error *error) {
    const command_options *options = &job->run->options;
    const run_hooks *hooks = job->hooks;
    group_results *result = job->result;
    topotip_schedule schedule = schedule_of(job->run, result);
    schedule.memo = hooks->memo;
    schedule.progress = hooks->progress;
    schedule.context = hooks->progress_context;
    schedule.sink = take_row;
    schedule.sink_context = job;
    const bool ok =
        hooks->rows.open(hooks->rows.context, &result->group, buffered, &job->stream, error) &&
        topotip_series_run(source_of(&result->group), &schedule, &options->settings,
                           &result->series, error) == TOPOTIP_OK &&
        topotip_find_signal_events(result->series, plan_of(&result->group), &options->settings,
                                   &result->findings, error) == TOPOTIP_OK &&
        locate_events(&schedule, &options->settings, result, error) &&
        (options->bootstrap == 0 || add_bands(options, &schedule, result, error)) &&
        (!options->all_pairs || add_pairs(options, &schedule, result, error));
    if (!ok)
        locate_in_group(result, error);
    return ok;
}

static bool compute_in_turn(run_results *run, size_t first, const run_hooks *hooks,
                            topotip_error *error) {
    bool ok = true;
    size_t most_threads = 1;
    for (size_t g = first; ok && g < run->group_count; g++) {
        group_job job = {.run = run, .hooks = hooks, .result = &run->groups[g]};
        ok = compute_group(&job, false, error) && hooks->rows.flush(job.stream, job.result, error);
        hooks->rows.free(job.stream);
        if (ok && job.result->series->threads > most_threads)
            most_threads = job.result->series->threads;
    }
    run->threads = most_threads;
    return ok;
}

static bool report_progress(const run_hooks *hooks, size_t done, size_t total,
                            topotip_error *error) {
    return !hooks->progress || hooks->progress(hooks->progress_context, done, total) ||
           FAIL(error, TOPOTIP_CANCELLED, "cancelled");
}

/* A thread per group. A group's rows wait in memory until those before it have been written.
 * Returns the first group to fail, whose failure is reported, or else the number of groups. */
static size_t compute_side_by_side(const run_results *run, const run_hooks *hooks,
                                   topotip_error *error) {
    run_results on_one_thread = *run;
    on_one_thread.options.settings.threads = 1;
    run_hooks without_progress = *hooks;
    without_progress.progress = NULL;
    atomic_size_t first_failure = run->group_count;
#pragma omp parallel for ordered schedule(dynamic) num_threads((int)run->threads)
    for (size_t g = 0; g < run->group_count; g++) {
        group_job job = {
            .run = &on_one_thread, .hooks = &without_progress, .result = &run->groups[g]};
        topotip_error cause = {0};
        const bool computed = g < first_failure && compute_group(&job, true, &cause);
#pragma omp ordered
        if (g < first_failure && !(computed && hooks->rows.flush(job.stream, job.result, &cause) &&
                                   report_progress(hooks, g + 1, run->group_count, &cause))) {
            *error = cause;
            first_failure = g;
        }
        hooks->rows.free(job.stream);
    }
    return first_failure;
}

bool compute_run(run_results *run, const run_hooks *hooks, topotip_error *error) {
    const bool side_by_side = run->threads > 1 && run->group_count >= run->threads &&
                              run->most_rows < ROWS_PER_THREAD * run->threads;
    if (!side_by_side)
        return compute_in_turn(run, 0, hooks, error);
    const size_t done = compute_side_by_side(run, hooks, error);
    if (done == run->group_count)
        return true;
    if (error->status != TOPOTIP_TOO_LARGE)
        return false;
    /* A group that does not fit in a thread's share of the memory may fit in the whole. */
    for (size_t g = done; g < run->group_count; g++)
        discard_results(&run->groups[g]);
    return compute_in_turn(run, done, hooks, error);
}
