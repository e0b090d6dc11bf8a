#include "app/commands/pipeline.h"

#include <stdlib.h>
#include <string.h>

#include "app/base/json.h"
#include "app/report/report.h"
#include "app/run/compute.h"
#include "app/store/journal.h"
#include "app/store/record.h"
#include "app/store/tables.h"

#define RECORD_NAME "run.json"
#define SOLVED_NAME "solved.bin"

typedef struct pipeline {
    run_results *run;
    output_folder folder;
    journal journal;
    detail_tables details;
    json_t *files, *plan;
} pipeline;

static json_t *files_json(const run_results *run) {
    json_t *names = with_detail_names(json_pack("[s, s]", "curves.csv", "events.csv"), run);
    if (run->request.all_pairs)
        names = append_json(names, json_string("pairs.csv"));
    for (size_t i = 0; run->request.extension && i < json_array_size(run->request.extension->files);
         i++)
        names = append_json(names, json_incref(json_array_get(run->request.extension->files, i)));
    names = with_report_names(names, has_groups(run), run->request.all_pairs);
    return append_json(append_json(names, json_string(SOLVED_NAME)), json_string(RECORD_NAME));
}

/* Whether the run may go on from what an earlier one left. */
static bool check_may_continue(const pipeline *a, const json_t *earlier, run_relation *found,
                               topotip_error *error) {
    const char *setting = NULL,
               *what = earlier == a->folder.finished ? "results" : "an incomplete run";
    *found = earlier ? compare_with_plan(earlier, a->plan, a->run, &setting) : FEWER_FRAMES;
    if (a->run->request.force || *found >= OTHER_VERSION)
        return true;
    return FAIL(
        error, "%s already holds %s %s%s%s; add --force to replace that, or choose another folder",
        a->folder.path, what, setting ? "with other settings (" : "of an input that has changed",
        setting ? setting : "", setting ? ")" : "");
}

static bool check_is_not_read(const char *output, const path_list *inputs, topotip_error *error) {
    return !inputs->folders || !is_input(output, inputs->folders) ||
           FAIL(error,
                "%s is read as a folder of frames, so results there would pass for frames; choose "
                "another folder",
                output);
}

/* Repeating a finished run does nothing, and with --force does everything anew. */
static bool begin(pipeline *a, topotip_error *error) {
    run_results *run = a->run;
    output_folder *folder = &a->folder;
    a->files = files_json(run);
    a->plan = plan_json(run, a->files);
    run_relation finished, unfinished;
    if (!(a->plan || OUT_OF_MEMORY(error)) ||
        !check_is_not_read(run->request.output, &run->input->files, error) ||
        !claim_folder(run->request.output, RECORD_NAME, folder, error) ||
        !check_names(folder, a->files, &run->input->files, error) ||
        !check_may_continue(a, folder->unfinished, &unfinished, error) ||
        !check_may_continue(a, folder->finished, &finished, error))
        return false;
    const bool repeats = finished == SAME_RUN && !folder->unfinished;
    run->up_to_date =
        repeats && !run->request.force && is_whole(folder) &&
        json_equal(json_object_get(folder->finished, "inputs"), json_object_get(a->plan, "inputs"));
    if (run->up_to_date)
        return true;
    json_t *mark = incomplete_json(a->plan);
    const bool marked = mark_incomplete(folder, mark, error);
    json_decref(mark);
    const bool reuses = folder->finished && !(repeats && run->request.force);
    return marked &&
           open_journal(join_path(folder->stage.text, JOURNAL_NAME).text,
                        (const char *[]){reuses ? join_path(folder->path, SOLVED_NAME).text : NULL,
                                         run->request.solved},
                        folder->path, &a->journal, error) &&
           open_details(folder, run, &a->details, error);
}

static bool finish(pipeline *a, topotip_error *error) {
    output_folder *folder = &a->folder;
    json_t *record = record_json(a->run, a->plan);
    const bool staged = close_details(&a->details, error) &&
                        stage_file(folder, "curves.csv", write_curves, a->run, error) &&
                        stage_file(folder, "events.csv", write_events, a->run, error) &&
                        (!a->run->request.all_pairs ||
                         stage_file(folder, "pairs.csv", write_pairs, a->run, error)) &&
                        stage_file(folder, SOLVED_NAME, write_journal, &a->journal, error) &&
                        stage_file(folder, RECORD_NAME, write_json, record, error);
    json_decref(record);
    const run_extension *extension = a->run->request.extension;
    return staged && draw_report(folder->stage.text, error) &&
           (!extension || extension->stage(extension->context, a->run, folder, error)) &&
           commit_folder(folder, a->files, error);
}

topotip_status analyse(const input_series *input, const run_request *request, run_results *run,
                       topotip_error *error) {
    *run = (run_results){.input = input, .request = *request};
    pipeline a = {.run = run};
    topotip_status status = check_groups(run, error);
    if (status == TOPOTIP_OK)
        status = status_of(begin(&a, error));
    if (status == TOPOTIP_OK && !run->up_to_date)
        status = compute_groups(run, &a.journal.memo, &a.details, error);
    if (status == TOPOTIP_OK && !run->up_to_date)
        status = status_of(finish(&a, error));
    /* The same command would only meet bad input again. */
    run->resumable = a.folder.marked && status != TOPOTIP_BAD_INPUT &&
                     status != TOPOTIP_BAD_SETTING && status != TOPOTIP_TOO_LARGE;
    close_details(&a.details, &(topotip_error){0});
    close_journal(&a.journal);
    release_folder(&a.folder, run->resumable);
    json_decref(a.files);
    json_decref(a.plan);
    return status;
}

void free_results(run_results *run) {
    for (group_results *result = run->groups; result && result < run->groups + run->group_count;
         result++) {
        free(result->group.moments);
        free(result->bands);
        free(result->pairs);
        topotip_findings_free(result->findings);
        topotip_series_free(result->series);
    }
    free(run->groups);
}
