#include "app/store/writer.h"

#include "app/base/json.h"
#include "app/store/earlier_run.h"
#include "app/store/format.h"
#include "app/store/input_tables.h"
#include "app/store/record.h"
#include "app/store/stage.h"
#include "app/store/tables.h"

/* The record comes last, since it marks the folder as complete. Takes over `other_files`. */
static json_t *files_json(const run_results *run, json_t *other_files) {
    json_t *names = with_detail_names(json_pack("[s, s]", "curves.csv", "events.csv"), run);
    if (run->options.all_pairs)
        names = append_json(names, json_string("pairs.csv"));
    names = concatenate_json(with_input_names(names, run), other_files);
    return concatenate_json(names, json_pack("[s, s]", SOLVED_NAME, RECORD_NAME));
}

/* Whether the run may go on from what an earlier one left. `earlier` is its record, or NULL. */
static bool check_may_continue(const results_writer *writer, const json_t *earlier,
                               const char *what, run_relation *relation, topotip_error *error) {
    const char *setting = NULL;
    *relation =
        earlier ? compare_with_plan(earlier, writer->plan, writer->run, &setting) : FEWER_FRAMES;
    if (writer->run->options.force || *relation >= OTHER_VERSION)
        return true;
    return reject_other_run(writer->folder.path, what, setting, error);
}

bool check_is_not_read(const char *output, const path_list *inputs, topotip_error *error) {
    if (!inputs || !is_input(output, inputs->folders))
        return true;
    return FILE_ERROR(error,
                      "%s is read as a folder of frames, so results there would pass for frames; "
                      "choose another folder",
                      output);
}

/* `fmri` also reads the files that its options name. */
static bool check_spares_inputs(const results_writer *writer, topotip_error *error) {
    const command_options *options = &writer->run->options;
    const char *const named[] = {options->atlas, options->names, options->transform};
    path_list inputs = {0};
    bool ok = add_paths(&inputs, input_files(writer->run->input), error);
    for (size_t i = 0; ok && i < sizeof named / sizeof *named; i++)
        ok = !named[i] || add_path(&inputs, named[i], error);
    ok = ok && check_names(&writer->folder, writer->files, &inputs, error);
    free_paths(&inputs);
    return ok;
}

static bool check_loses_no_edit(results_writer *writer, topotip_error *error) {
    const output_folder *folder = &writer->folder;
    const command_options *options = &writer->run->options;
    return options->force || (find_changes(folder->path, RECORD_NAME, folder->finished,
                                           options->settings.cancel, &writer->changes, error) &&
                              check_may_overwrite(folder->path, &writer->changes, error));
}

static bool begin_run(results_writer *writer, bool reuses_solved, topotip_error *error) {
    output_folder *folder = &writer->folder;
    json_t *mark = incomplete_json(writer->plan);
    const bool marked = mark_incomplete(folder, mark, error);
    json_decref(mark);
    const path_text journal_path = join_path(folder->stage.text, JOURNAL_NAME);
    const path_text solved_path = join_path(folder->path, SOLVED_NAME);
    return marked &&
           open_journal(journal_path.text, reuses_solved ? solved_path.text : NULL, folder->path,
                        &writer->journal, error) &&
           open_details(folder, writer->run, &writer->details, error);
}

/* Repeating a finished run does nothing, and with `force` does everything anew. */
bool open_writer(const run_results *run, json_t *other_files, json_t *other_members,
                 results_writer *writer, topotip_error *error) {
    *writer = (results_writer){.run = run, .files = files_json(run, other_files)};
    writer->plan = merge_json(plan_json(run, writer->files), other_members);
    if (!writer->plan)
        return OUT_OF_MEMORY(error);
    output_folder *folder = &writer->folder;
    run_relation finished, unfinished;
    if (!check_is_not_read(run->options.output, input_files(run->input), error) ||
        !claim_folder(run->options.output, RECORD_NAME, folder, error) ||
        !check_spares_inputs(writer, error) || !check_loses_no_edit(writer, error) ||
        !check_may_continue(writer, folder->unfinished, "an incomplete run", &unfinished, error) ||
        !check_may_continue(writer, folder->finished, "results", &finished, error))
        return false;
    const bool repeats = finished == SAME_RUN && !folder->unfinished;
    const bool has_same_inputs = json_equal(json_object_get(folder->finished, "inputs"),
                                            json_object_get(writer->plan, "inputs"));
    const bool is_whole = !*writer->changes.removed.text && !writer->changes.lacks_picture &&
                          !writer->changes.has_damaged_cache;
    writer->up_to_date = repeats && !run->options.force && has_same_inputs && is_whole;
    const bool starts_anew = !folder->finished || (repeats && run->options.force);
    return writer->up_to_date || begin_run(writer, !starts_anew, error);
}

bool stage_results(results_writer *writer, topotip_error *error) {
    const output_folder *folder = &writer->folder;
    const run_results *run = writer->run;
    json_t *record = record_json(run, writer->plan);
    const bool ok =
        close_details(&writer->details, error) &&
        stage_file(folder, "curves.csv", write_curves, run, error) &&
        stage_file(folder, "events.csv", write_events, run, error) &&
        (!run->options.all_pairs || stage_file(folder, "pairs.csv", write_pairs, run, error)) &&
        stage_input_tables(folder, run, error) &&
        stage_file(folder, SOLVED_NAME, write_journal, &writer->journal, error) &&
        stage_file(folder, RECORD_NAME, write_json, record, error);
    json_decref(record);
    return ok;
}

/* The earlier results may have been edited while the run went on. */
bool commit_results(results_writer *writer, topotip_error *error) {
    return (!writer->folder.finished || check_loses_no_edit(writer, error)) &&
           commit_folder(&writer->folder, writer->files, error);
}

bool close_writer(results_writer *writer, topotip_status status) {
    /* After the others, the same command would only fail again. And a run that had no memory for
     * any frame must not stand in the way of a smaller one. */
    const bool may_pass = status == TOPOTIP_CANCELLED || status == TOPOTIP_CALLBACK_FAILED ||
                          (status == TOPOTIP_NO_MEMORY && writer->journal.end > 0);
    const bool resumable = writer->folder.marked && may_pass;
    topotip_error ignored;
    close_details(&writer->details, &ignored);
    close_journal(&writer->journal);
    release_folder(&writer->folder, resumable);
    json_decref(writer->files);
    json_decref(writer->plan);
    return resumable;
}
