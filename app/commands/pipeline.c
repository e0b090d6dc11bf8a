#include "app/commands/pipeline.h"

#include <omp.h>

#include "app/base/json.h"
#include "app/commands/expectation.h"
#include "app/commands/notices.h"
#include "app/prepare/prepare.h"
#include "app/read/read.h"
#include "app/report/report.h"
#include "app/run/forecast.h"
#include "app/run/plan.h"
#include "app/store/format.h"
#include "app/store/writer.h"

bool load_series(const command_call *call, input_series *input, topotip_error *error) {
    return read_input(call->operands, call->operand_count, &call->options, input, error) &&
           prepare_frames(input, error);
}

bool load_one_cloud(const command_call *call, size_t operand, input_series *input,
                    topotip_error *error) {
    return read_input(&call->operands[operand], 1, &call->options, input, error) &&
           prepare_frames(input, error) && check_is_one_cloud(input, error);
}

void announce_input(const input_series *input, const front_end *front) {
    if (front->saw_input)
        front->saw_input(front->context, input);
    tell_of_omissions(input, front);
}

void warn_of_changes(const char *folder, const folder_changes *changes, const front_end *front) {
    if (*changes->removed.text)
        notify(front, "In %s, %s, and is written again.", folder, changes->removed.text);
    if (*changes->pictures.text)
        notify(front, WARNING "in %s, %s. The tables are as they were written.", folder,
               changes->pictures.text);
    if (changes->has_damaged_cache)
        notify(front,
               WARNING "in %s, " SOLVED_NAME " has changed. It only saves work, and a run solves "
                       "again what is damaged in it.",
               folder);
}

static bool open_folder_for(const run_results *run, const brain_maps *maps, results_writer *writer,
                            topotip_error *error) {
    json_t *files = maps ? map_names_json() : json_array();
    files = with_report_names(files, has_groups(run), run->options.all_pairs);
    return open_writer(run, files, maps ? study_json(maps->study) : json_object(), writer, error);
}

/* Everything is staged in a hidden folder, and only then replaces what was there. */
static bool compute_and_store(const command_call *call, run_results *run, brain_maps *maps,
                              results_writer *writer, topotip_error *error) {
    const run_hooks hooks = {.memo = &writer->journal.memo,
                             .rows = details_writer(&writer->details),
                             .progress = call->front.progress,
                             .progress_context = call->front.context};
    if (maps)
        writer->details.observer = (row_observer){.see = map_field, .context = maps};
    writer->folder.is_temporary = call->output_is_temporary;
    if (!import_entries(&writer->journal, call->solved, error))
        return false;
    if (!is_slow_to_plan(run->input))
        announce_duration(run->input, run->threads,
                          writer->journal.found.size > 0 && !run->options.force, &call->front);
    if (!compute_run(run, &hooks, error) || !stage_results(writer, error) ||
        !stage_report(&writer->folder, call->options.settings.cancel, error) ||
        (maps && !stage_maps(maps, run, &writer->folder, error)))
        return false;
    announce_writing(&call->front);
    return commit_results(writer, error);
}

/* Only a run that was interrupted goes on as it is. */
static void say_how_to_resume(const char *folder, topotip_error *error) {
    extend_failure(error, "\n%s is incomplete, and keeps the frames that were solved. ", folder);
    if (error->status == TOPOTIP_CANCELLED)
        extend_failure(error, "The same " EITHER("command", "call") " resumes it.");
    else if (error->status == TOPOTIP_NO_MEMORY)
        extend_failure(error, "A run with more memory goes on from them, and one with other "
                              "settings needs " OPT("force=True") ".");
    else
        extend_failure(error, "Put that right first, and the run then resumes from them.");
}

static void announce_results(const run_results *run, bool up_to_date, const front_end *front) {
    const char *folder = run->options.output;
    if (up_to_date)
        say(front,
            "%s already holds these results, and is left as it is; " OPT(
                "force=True") " would make them anew.",
            folder);
    else
        for (size_t g = 0; g < run->group_count; g++)
            warn_of_doubts(&run->groups[g], front);
    say(front, "Open %s", join_path(folder, PAGE_NAME).text);
}

bool run_pipeline(const command_call *call, const input_series *input, brain_maps *maps,
                  topotip_error *error) {
    const front_end *front = &call->front;
    run_results run;
    results_writer writer = {0};
    announce_input(input, front);
    const size_t threads = call->options.settings.threads;
    if (is_slow_to_plan(input))
        announce_duration(input, threads > 0 ? threads : (size_t)omp_get_max_threads(), false,
                          front);
    const bool ok = plan_run(input, &run, error) &&
                    check_not_cancelled(call->options.settings.cancel, error) &&
                    open_folder_for(&run, maps, &writer, error) &&
                    (writer.up_to_date || compute_and_store(call, &run, maps, &writer, error));
    const bool resumable = close_writer(&writer, status_of(ok, error));
    if (front->saw_results)
        front->saw_results(front->context, ok && !writer.up_to_date ? &run : NULL);
    if (ok) {
        warn_of_changes(call->options.output, &writer.changes, front);
        announce_results(&run, writer.up_to_date, front);
    } else if (resumable && !call->output_is_temporary) {
        say_how_to_resume(call->options.output, error);
    }
    free_results(&run);
    return ok;
}
