#include "io/results/analysis.h"

#include <stdlib.h>
#include <string.h>

#include "io/json.h"
#include "io/report/report.h"
#include "io/results/details.h"
#include "io/results/journal.h"
#include "io/results/record.h"
#include "io/results/tables.h"

#define RECORD_NAME "run.json"
#define SOLVED_NAME "solved.bin"

typedef struct analysis {
    all_results *all;
    output_folder folder;
    journal journal;
    detail_tables details;
    json_t *files, *plan;
} analysis;

static topotip_status status_of(bool ok) {
    return ok ? TOPOTIP_OK : TOPOTIP_CALLBACK_FAILED;
}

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

static topotip_status check_group(const all_results *all, run_results *run, topotip_error *error) {
    const run_request *request = &all->request;
    if (request->reference &&
        !find_reference(&run->group, request->reference, &run->reference, error))
        return TOPOTIP_BAD_SETTING;
    const topotip_schedule schedule = schedule_of(all, run);
    size_t rows;
    topotip_status status = fit_group(&run->group, run->reference, error);
    if (status == TOPOTIP_OK)
        status = topotip_check_series(source_of(&run->group), &schedule, &request->settings, &rows,
                                      error);
    return status == TOPOTIP_OK && request->all_pairs ? topotip_check_all_pairs(rows, error)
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

static topotip_status check_groups(all_results *all, topotip_error *error) {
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

static json_t *files_json(const all_results *all) {
    json_t *names = with_detail_names(json_pack("[s, s]", "curves.csv", "events.csv"), all);
    if (all->request.all_pairs)
        names = appended(names, json_string("pairs.csv"));
    names = with_report_names(names, has_groups(all), all->request.all_pairs);
    return appended(appended(names, json_string(SOLVED_NAME)), json_string(RECORD_NAME));
}

/* Whether the run may go on from what an earlier one left. */
static bool check_kinship(const analysis *a, const json_t *earlier, kinship *found,
                          topotip_error *error) {
    const char *setting = NULL,
               *what = earlier == a->folder.finished ? "results" : "an incomplete run";
    *found = earlier ? compare_with_plan(earlier, a->plan, a->all, &setting) : FEWER_FRAMES;
    if (a->all->request.force || *found >= FEWER_FRAMES)
        return true;
    return FAIL(
        error, "%s already holds %s %s%s%s; add --force to replace that, or choose another folder",
        a->folder.path, what, setting ? "with other settings (" : "of an input that has changed",
        setting ? setting : "", setting ? ")" : "");
}

/* Repeating a finished run does nothing, and with --force does everything anew. */
static bool begin(analysis *a, topotip_error *error) {
    all_results *all = a->all;
    output_folder *folder = &a->folder;
    a->files = files_json(all);
    a->plan = plan_json(all, a->files);
    kinship finished, unfinished;
    if (!(a->plan || OUT_OF_MEMORY(error)) ||
        !claim_folder(all->request.output, RECORD_NAME, folder, error) ||
        !check_names(folder, a->files, &all->input->files, error) ||
        !check_kinship(a, folder->unfinished, &unfinished, error) ||
        !check_kinship(a, folder->finished, &finished, error))
        return false;
    const bool repeats = finished == SAME_RUN && !folder->unfinished;
    all->up_to_date =
        repeats && !all->request.force && is_whole(folder) &&
        json_equal(json_object_get(folder->finished, "inputs"), json_object_get(a->plan, "inputs"));
    if (all->up_to_date)
        return true;
    json_t *mark = incomplete_json(a->plan);
    const bool marked = mark_incomplete(folder, mark, error);
    json_decref(mark);
    const bool reuses = folder->finished && !(repeats && all->request.force);
    return marked &&
           open_journal(inside(folder->stage.text, JOURNAL_NAME).text,
                        reuses ? inside(folder->path, SOLVED_NAME).text : NULL, folder->path,
                        &a->journal, error) &&
           open_details(folder, all, &a->details, error);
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

static topotip_status compute(analysis *a, run_results *run, topotip_error *error) {
    const topotip_settings *settings = &a->all->request.settings;
    topotip_schedule schedule = schedule_of(a->all, run);
    schedule.memo = &a->journal.memo;
    schedule.sink = write_details;
    schedule.sink_context = &a->details;
    a->details.group = &run->group;
    topotip_status status =
        topotip_series_run(source_of(&run->group), &schedule, settings, &run->series, error);
    if (status == TOPOTIP_OK)
        status = topotip_find_events(run->series, settings, &run->findings, error);
    return status == TOPOTIP_OK ? add_extras(a->all, &schedule, run, error) : status;
}

static bool finish(analysis *a, topotip_error *error) {
    output_folder *folder = &a->folder;
    json_t *record = record_json(a->all, a->plan);
    const bool staged = close_details(&a->details, error) &&
                        stage_file(folder, "curves.csv", write_curves, a->all, error) &&
                        stage_file(folder, "events.csv", write_events, a->all, error) &&
                        (!a->all->request.all_pairs ||
                         stage_file(folder, "pairs.csv", write_pairs, a->all, error)) &&
                        stage_file(folder, SOLVED_NAME, write_journal, &a->journal, error) &&
                        stage_file(folder, RECORD_NAME, write_json, record, error);
    json_decref(record);
    return staged && draw_report(folder->stage.text, error) &&
           commit_folder(folder, a->files, error);
}

topotip_status analyse(const input_series *input, const run_request *request, all_results *all,
                       topotip_error *error) {
    *all = (all_results){.input = input, .request = *request};
    analysis a = {.all = all};
    topotip_status status = check_groups(all, error);
    if (status == TOPOTIP_OK)
        status = status_of(begin(&a, error));
    for (size_t g = 0; g < all->group_count && status == TOPOTIP_OK && !all->up_to_date; g++)
        status = in_group(&all->groups[g], compute(&a, &all->groups[g], error), error);
    if (status == TOPOTIP_OK && !all->up_to_date)
        status = status_of(finish(&a, error));
    /* The same command would only meet bad input again. */
    all->resumable = a.folder.marked && status != TOPOTIP_BAD_INPUT &&
                     status != TOPOTIP_BAD_SETTING && status != TOPOTIP_TOO_LARGE;
    close_details(&a.details, &(topotip_error){""});
    close_journal(&a.journal);
    release_folder(&a.folder, all->resumable);
    json_decref(a.files);
    json_decref(a.plan);
    return status;
}

void free_results(all_results *all) {
    for (run_results *run = all->groups; run && run < all->groups + all->group_count; run++) {
        free(run->group.moments);
        free(run->bands);
        free(run->pairs);
        topotip_findings_free(run->findings);
        topotip_series_free(run->series);
    }
    free(all->groups);
}
