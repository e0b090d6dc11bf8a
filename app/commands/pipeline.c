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

typedef struct analysis {
    all_results *all;
    output_folder folder;
    journal journal;
    detail_tables details;
    json_t *files, *plan;
} analysis;

static json_t *files_json(const all_results *all) {
    json_t *names = with_detail_names(json_pack("[s, s]", "curves.csv", "events.csv"), all);
    if (all->request.all_pairs)
        names = appended(names, json_string("pairs.csv"));
    for (size_t i = 0; all->request.extension && i < json_array_size(all->request.extension->files);
         i++)
        names = appended(names, json_incref(json_array_get(all->request.extension->files, i)));
    names = with_report_names(names, has_groups(all), all->request.all_pairs);
    return appended(appended(names, json_string(SOLVED_NAME)), json_string(RECORD_NAME));
}

/* Whether the run may go on from what an earlier one left. */
static bool check_kinship(const analysis *a, const json_t *earlier, kinship *found,
                          topotip_error *error) {
    const char *setting = NULL,
               *what = earlier == a->folder.finished ? "results" : "an incomplete run";
    *found = earlier ? compare_with_plan(earlier, a->plan, a->all, &setting) : FEWER_FRAMES;
    if (a->all->request.force || *found >= OTHER_VERSION)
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
static bool begin(analysis *a, topotip_error *error) {
    all_results *all = a->all;
    output_folder *folder = &a->folder;
    a->files = files_json(all);
    a->plan = plan_json(all, a->files);
    kinship finished, unfinished;
    if (!(a->plan || OUT_OF_MEMORY(error)) ||
        !check_is_not_read(all->request.output, &all->input->files, error) ||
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
                        (const char *[]){reuses ? inside(folder->path, SOLVED_NAME).text : NULL,
                                         all->request.solved},
                        folder->path, &a->journal, error) &&
           open_details(folder, all, &a->details, error);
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
    const run_extension *extension = a->all->request.extension;
    return staged && draw_report(folder->stage.text, error) &&
           (!extension || extension->stage(extension->context, a->all, folder, error)) &&
           commit_folder(folder, a->files, error);
}

topotip_status analyse(const input_series *input, const run_request *request, all_results *all,
                       topotip_error *error) {
    *all = (all_results){.input = input, .request = *request};
    analysis a = {.all = all};
    topotip_status status = check_groups(all, error);
    if (status == TOPOTIP_OK)
        status = status_of(begin(&a, error));
    if (status == TOPOTIP_OK && !all->up_to_date)
        status = compute_groups(all, &a.journal.memo, &a.details, error);
    if (status == TOPOTIP_OK && !all->up_to_date)
        status = status_of(finish(&a, error));
    /* The same command would only meet bad input again. */
    all->resumable = a.folder.marked && status != TOPOTIP_BAD_INPUT &&
                     status != TOPOTIP_BAD_SETTING && status != TOPOTIP_TOO_LARGE;
    close_details(&a.details, &(topotip_error){0});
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
