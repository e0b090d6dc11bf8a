/* What the package can call: the commands, and the steps of them that it also needs alone. */
#include <stdlib.h>
#include <string.h>

#include "app/commands/notices.h"
#include "app/commands/pipeline.h"
#include "app/fmri/nifti.h"
#include "app/run/features.h"
#include "app/run/parts.h"
#include "app/run/plan.h"
#include "app/store/format.h"
#include "app/store/journal.h"
#include "app/store/listing.h"
#include "app/store/stage.h"
#include "app/store/stored.h"
#include "python/binding/answers.h"

TOPOTIP_API topotip_status topotip_python_run(python_call *call) {
    return run_for_python(RUN, run_command, call);
}

TOPOTIP_API topotip_status topotip_python_fmri(python_call *call) {
    return run_for_python(FMRI, fmri_command, call);
}

TOPOTIP_API topotip_status topotip_python_homology(python_call *call) {
    return run_for_python(HOMOLOGY, homology_command, call);
}

TOPOTIP_API topotip_status topotip_python_compare(python_call *call) {
    return run_for_python(COMPARE, compare_command, call);
}

TOPOTIP_API topotip_status topotip_python_simulate(python_call *call) {
    return run_for_python(SIMULATE, simulate_command, call);
}

static bool give_features(const command_call *call, topotip_error *error) {
    if (!check_feature_options(&call->options, error))
        return false;
    input_series input;
    topotip_series *series = NULL;
    bool ok = load_series(call, &input, error) && measure_features(&input, &series, error);
    for (size_t i = 0; ok && i < series->row_count; i++)
        ok = add_numbers(python_call_of(call)->answers, series->rows[i].values, TOPOTIP_INDICATORS,
                         error);
    if (ok) {
        tell_of_omissions(&input, &call->front);
        warn_of_doubts(&(group_results){.group.input = &input, .series = series}, &call->front);
    }
    topotip_series_free(series);
    free_series(&input);
    return ok;
}

/* Answers with every indicator of each frame. */
TOPOTIP_API topotip_status topotip_python_features(python_call *call) {
    return run_for_python(RUN, give_features, call);
}

static bool give_solved_part(const command_call *call, topotip_error *error) {
    python_call *python = python_call_of(call);
    const topotip_memo memo = exporting_memo(python->answers);
    input_series input;
    run_results run = {0};
    const bool ok = load_series(call, &input, error) && plan_run(&input, &run, error) &&
                    solve_part(&run, python->part, python->parts, &memo, error);
    free_results(&run);
    free_series(&input);
    return ok;
}

/* Answers with bytes for the `solved` of a run. */
TOPOTIP_API topotip_status topotip_python_solve_part(python_call *call) {
    return run_for_python(RUN, give_solved_part, call);
}

static bool give_frame(const command_call *call, topotip_error *error) {
    input_series input;
    loaded_frame loaded = {0};
    bool ok = load_one_cloud(call, 0, &input, error);
    if (ok) {
        const input_frame *frame = input.store.frames[0];
        ok = load_frame(&input.store, frame, &loaded, error) &&
             add_numbers(python_call_of(call)->answers, loaded.values, frame->count * frame->width,
                         error);
    }
    free_loaded(&loaded);
    free_series(&input);
    return ok;
}

/* Answers with a cloud's coordinates as a run would have them, which is after any embedding. */
TOPOTIP_API topotip_status topotip_python_prepare_cloud(python_call *call) {
    return run_for_python(RUN, give_frame, call);
}

static bool give_scan(const command_call *call, topotip_error *error) {
    buffer *answers = python_call_of(call)->answers;
    volume scan;
    size_t times;
    const bool ok =
        read_volume(&call->operands[0], &call->options.settings, &scan, &times, error) &&
        extend(&answers[0], scan.size, sizeof scan.size, error) &&
        extend(&answers[1], &scan.affine, sizeof scan.affine, error) &&
        add_numbers(&answers[2], scan.values, count_voxels(&scan), error);
    free(scan.values);
    return ok;
}

/* Answers with the three sizes as indices, the affine, and the voxels. */
TOPOTIP_API topotip_status topotip_python_read_scan(python_call *call) {
    return run_for_python(FMRI, give_scan, call);
}

/* Reading needs no lock, unless results that a kill left half replaced must be put back. */
static bool settle_folder(const char *path, topotip_error *error) {
    output_folder folder = {0};
    const bool ok = !has_open_swap(path) || claim_folder(path, RECORD_NAME, &folder, error);
    release_folder(&folder, true);
    return ok;
}

static bool give_file_names(const command_call *call, topotip_error *error) {
    const char *path = call->operands[0].name;
    json_t *record = NULL;
    folder_changes changes;
    bool ok = settle_folder(path, error) &&
              load_record(join_path(path, RECORD_NAME).text, &record, error) &&
              check_results(path, record, call->options.settings.cancel, &changes, error);
    if (ok)
        warn_of_changes(path, &changes, &call->front);
    json_t *names = with_files_of(json_array(), record);
    ok = ok && (names || OUT_OF_MEMORY(error));
    for (size_t i = 0; ok && i < json_array_size(names); i++) {
        const char *name = name_at(names, i);
        ok = extend(python_call_of(call)->answers, name, strlen(name) + 1, error);
    }
    json_decref(names);
    json_decref(record);
    return ok;
}

/* Refuses a folder that this version cannot read, or whose results have changed. Answers with its
 * files' names, each ending in 0. */
TOPOTIP_API topotip_status topotip_python_list_results(python_call *call) {
    return run_for_python(REPORT, give_file_names, call);
}

static bool save_files(const command_call *call, topotip_error *error) {
    const python_call *python = python_call_of(call);
    return save_results(python->files, python->file_count, call->options.output,
                        call->options.force, error);
}

TOPOTIP_API topotip_status topotip_python_save_results(python_call *call) {
    return run_for_python(RUN, save_files, call);
}
