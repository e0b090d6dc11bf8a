#include "app/store/record.h"

#include "app/frames/times.h"
#include "app/options/values.h"
#include "app/run/remarks.h"
#include "app/store/format.h"

static json_t *texts_json(char *const *texts, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        array = append_json(array, text_json(texts[i]));
    return array;
}

static json_t *count_json(size_t count) {
    return json_integer((json_int_t)count);
}

static json_t *columns_json(const input_series *input) {
    static const char *const units[] = {[TIME_NUMBER] = "as given",
                                        [TIME_DATE] = "seconds since 1970-01-01 UTC",
                                        [TIME_CLOCK] = "seconds since midnight"};
    json_t *json = json_object();
    json = set_json(json, "group", text_json(input->options->columns.groups));
    json = set_json(json, "time", text_json(input->time_name));
    json = set_json(json, "time_unit",
                    text_json(input->time_name ? units[input->kind] : unnamed_time(input)));
    json = set_json(json, "id", text_json(input->id_name));
    json = set_json(json, "weights", text_json(input->weight_name));
    return set_json(json, "coordinates", texts_json(input->axes.names, input->axes.width));
}

/* The options that choose those columns again. A table's are spelt out, even if they were found. */
static json_t *column_options_json(const input_series *input) {
    const command_options *options = input->options;
    json_t *json = input_options_json(options);
    if (input->is_table && input->time_name)
        json = set_json(json, "time", text_json(input->time_name));
    if (input->is_table && !options->distances)
        json = set_json(json, "columns", texts_json(input->chosen.names, input->chosen.width));
    if (options->command == FMRI && options->transform_kind == TRANSFORM_AUTO)
        json = set_json(json, "transform_kind", json_null());
    return json;
}

/* Three options are recorded as what they came to. */
static json_t *run_settings_json(const run_results *run) {
    const command_options *options = &run->options;
    const group_results *first = run->groups;
    json_t *json = settings_json(options);
    json = set_json(json, "cpu", json_string(topotip_kernels_name(&options->settings)));
    if (options->reference || !has_groups(run)) /* or else each group has its own first frame */
        json = set_json(json, "reference", json_real(first->group.frames[first->reference]->time));
    if (options->window > 0)
        json = set_json(json, "every", count_json(window_stride(options)));
    return json;
}

static json_t *fingerprints_json(const run_results *run) {
    json_t *list = json_array();
    for (size_t g = 0; g < run->group_count; g++) {
        const input_group *group = &run->groups[g].group;
        json_t *json = json_object();
        json = set_json(json, "group", text_json(group->name));
        json = set_json(json, "frames", count_json(group->frame_count));
        json =
            set_json(json, "hash", json_string(fingerprint_text(group, group->frame_count).text));
        list = append_json(list, json);
    }
    return list;
}

json_t *plan_json(const run_results *run, json_t *files) {
    const input_series *input = run->input;
    json_t *plan = json_object();
    plan = set_json(plan, "program", json_string("topotip"));
    plan = set_json(plan, "version", json_string(topotip_version()));
    plan = set_json(plan, "format_version", json_integer(RESULTS_FORMAT));
    plan = set_json(plan, "inputs", texts_json(input->sources.paths, input->sources.count));
    plan = set_json(plan, "columns", columns_json(input));
    plan = set_json(plan, "column_options", column_options_json(input));
    plan = set_json(plan, "dropped_rows", count_json(input->dropped));
    plan = set_json(plan, "sampled_frames", count_json(count_sampled(input)));
    plan = set_json(plan, "periodic", json_boolean(input->box || input->store.frames[0]->box));
    plan = set_json(plan, "settings", run_settings_json(run));
    plan = set_json(plan, "fingerprints", fingerprints_json(run));
    return set_json(plan, "files", json_incref(files));
}

json_t *incomplete_json(const json_t *plan) {
    json_t *mark = json_pack("{s:s}", "status",
                             "incomplete: a run is under way, or was stopped. The same command "
                             "resumes it. Any results beside this file are from an earlier run.");
    return merge_json(mark, json_incref((json_t *)plan));
}

static json_t *outcome_json(const topotip_row *row) {
    json_t *json = json_object();
    json = set_json(json, "time", json_real(row->time));
    json = set_json(json, "observed", json_boolean(row->observed));
    json = set_json(json, "converged", json_boolean(topotip_row_converged(row)));
    json = set_json(json, "stop", json_string(topotip_stop_name(row->stop)));
    json = set_json(json, "iterations", count_json(row->iterations));
    json = set_json(json, "marginal_error", json_real(row->marginal_error));
    if (!row->observed)
        json = set_json(json, "matching_stop", json_string(topotip_stop_name(row->matching_stop)));
    return json;
}

static json_t *choice_json(const topotip_signal_plan *plan) {
    const topotip_windows windows = plan->windows;
    json_t *json = json_object(), *tried = json_array();
    for (size_t k = 0; k < plan->length_count; k++)
        tried = append_json(tried, count_json(plan->lengths[k]));
    json = set_json(json, "period", plan->period > 0 ? count_json(plan->period) : json_null());
    json = set_json(json, "delay",
                    json_pack("[I, I]", (json_int_t)windows.delays, (json_int_t)windows.lag));
    json = set_json(json, "window", count_json(windows.window));
    json = set_json(json, "every", count_json(windows.stride));
    return set_json(json, "windows_tried", tried);
}

/* Takes over `object`. */
static json_t *with_outcomes(json_t *object, const run_results *run, const group_results *result) {
    const topotip_preparation *preparation = &result->group.preparation;
    const size_t d = result->group.input->axes.width;
    object = set_json(object, "scale", json_real(result->series->scale));
    object = set_json(object, "remarks", remarks_json(run, result));
    if (plan_of(&result->group))
        object = set_json(object, "signal", choice_json(plan_of(&result->group)));
    if (preparation->means) {
        object = set_json(object, "means", reals_json(preparation->means, d));
        object = set_json(object, "deviations", reals_json(preparation->deviations, d));
    }
    if (preparation->landmarks > 0)
        object = set_json(object, "covering_radius", json_real(result->covering_radius));
    if (result->pairs)
        object = set_json(object, "unconverged_pairs", count_json(result->unconverged_pairs));
    json_t *frames = json_array();
    for (size_t i = 0; i < result->series->row_count; i++)
        frames = append_json(frames, outcome_json(&result->series->rows[i]));
    return set_json(object, "frames", frames);
}

json_t *record_json(const run_results *run, const json_t *plan) {
    json_t *record = merge_json(json_object(), json_incref((json_t *)plan));
    if (!has_groups(run))
        return with_outcomes(record, run, run->groups);
    json_t *groups = json_array();
    for (size_t g = 0; g < run->group_count; g++) {
        json_t *group = set_json(json_object(), "name", text_json(run->groups[g].group.name));
        groups = append_json(groups, with_outcomes(group, run, &run->groups[g]));
    }
    return set_json(record, "groups", groups);
}
