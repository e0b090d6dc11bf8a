#include "app/store/record.h"

#include <inttypes.h>
#include <string.h>

#include "app/base/json.h"
#include "app/frames/times.h"
#include "app/prepare/signals.h"
#include "app/run/remarks.h"

static json_t *texts_json(char *const *texts, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        array = append_json(array, text_json(lasting_name(texts[i])));
    return array;
}

static json_t *columns_json(const input_series *input) {
    static const char *const units[] = {"as given", "seconds since 1970-01-01 UTC",
                                        "seconds since midnight"};
    return json_pack("{s:o, s:o, s:s, s:o, s:o, s:o}",                   //
                     "group", text_json(input->request->columns.groups), //
                     "time", text_json(input->time_name), "time_unit",
                     input->time_name ? units[input->kind] : unnamed_time(input),               //
                     "id", text_json(input->id_name), "weights", text_json(input->weight_name), //
                     "coordinates", texts_json(input->axes.names, input->axes.width));
}

/* The options that choose those columns again. A table's are spelt out, even if they were found. */
static json_t *column_options_json(const input_series *input) {
    const input_request *request = input->request;
    const bool table = strcmp(input->format, "table") == 0;
    const char *time = table && input->time_name ? input->time_name : request->columns.time;
    return json_pack("{s:o, s:o, s:o, s:o, s:o, s:o}", "array", text_json(request->array), //
                     "time", text_json(time), "id", text_json(request->columns.id),        //
                     "group", text_json(request->columns.groups),                          //
                     "weights", text_json(request->columns.weights), "columns",
                     table && !request->distances
                         ? texts_json(input->chosen.names, input->chosen.width)
                         : text_json(request->columns.coordinates));
}

static json_t *count_json(size_t count) {
    return count > 0 ? json_integer((json_int_t)count) : json_null();
}

static json_t *preparation_json(const input_request *r) {
    json_t *delay = r->delay[0] > 0
                        ? json_pack("[I, I]", (json_int_t)r->delay[0], (json_int_t)r->delay[1])
                        : json_null();
    return json_pack("{s:b, s:b, s:o, s:o, s:o, s:o, s:b, s:s, s:o, s:o}",         //
                     "drop_missing", r->drop_missing, "distances", r->distances,   //
                     "box", text_json(r->box), "delay", delay,                     //
                     "window", count_json(r->window),                              //
                     "every", count_json(r->window ? window_stride(r) : r->every), //
                     "standardize", r->standardize, "embed", EMBED_NAMES[r->embed], "max_points",
                     count_json(r->max_points), "landmarks", count_json(r->landmarks));
}

/* Takes over both. */
static json_t *merge_json(json_t *object, json_t *more) {
    if (json_object_update_new(object, more) == 0)
        return object;
    json_decref(object);
    return NULL;
}

/* The number of threads is left out, since it changes nothing. */
static json_t *run_settings_json(const run_results *run) {
    const run_request *request = &run->request;
    const group_results *first = run->groups;
    /* By default each group has its own first frame. */
    json_t *reference = request->reference || !has_groups(run)
                            ? json_real(first->group.frames[first->reference]->time)
                            : json_null();
    json_t *schedule = json_pack("{s:o, s:I, s:I, s:I, s:b, s:b}",                     //
                                 "reference", reference,                               //
                                 "steps", (json_int_t)request->schedule.steps,         //
                                 "keyframes", (json_int_t)request->schedule.keyframes, //
                                 "bootstrap", (json_int_t)request->replicates,         //
                                 "all_pairs", request->all_pairs,                      //
                                 "fixed_axes", request->settings.fixed_axes);
    return merge_json(merge_json(settings_json(&request->settings), schedule),
                      preparation_json(run->input->request));
}

typedef struct hash_text {
    char text[17];
} hash_text;

static hash_text fingerprint_text(const input_group *group, size_t frame_count) {
    hash_text hash;
    snprintf(hash.text, sizeof hash.text, "%016" PRIx64, fingerprint_of(group, frame_count));
    return hash;
}

static json_t *fingerprints_json(const run_results *run) {
    json_t *list = json_array();
    for (const group_results *result = run->groups; result < run->groups + run->group_count;
         result++)
        list = append_json(
            list, json_pack("{s:o, s:I, s:s}", "group", text_json(result->group.name), "frames",
                            (json_int_t)result->group.frame_count, "hash",
                            fingerprint_text(&result->group, result->group.frame_count).text));
    return list;
}

json_t *plan_json(const run_results *run, const json_t *files) {
    const input_series *input = run->input;
    const run_extension *extension = run->request.extension;
    json_t *plan = json_pack(
        "{s:s, s:s, s:i, s:o, s:o, s:o, s:I, s:I, s:b, s:o, s:o, s:O}",                       //
        "program", "topotip", "version", topotip_version(), "format_version", RESULTS_FORMAT, //
        "inputs", texts_json(input->files.paths, input->files.count),                         //
        "columns", columns_json(input), "column_options", column_options_json(input),         //
        "dropped_rows", (json_int_t)input->dropped,                                           //
        "sampled_frames", (json_int_t)count_sampled(input),                                   //
        "periodic", input->box || input->store.frames[0]->box,                                //
        "settings", run_settings_json(run), "fingerprints", fingerprints_json(run), "files", files);
    return extension ? merge_json(plan, json_incref(extension->record)) : plan;
}

json_t *incomplete_json(const json_t *plan) {
    json_t *mark = json_pack("{s:s}", "status",
                             "incomplete: a run is under way, or was stopped. The same command "
                             "resumes it. Any results beside this file are from an earlier run.");
    return merge_json(mark, json_incref((json_t *)plan));
}

static json_t *outcome_json(const topotip_row *row) {
    return json_pack("{s:f, s:b, s:b, s:s, s:I, s:f, s:s*}",       //
                     "time", row->time, "observed", row->observed, //
                     "converged", topotip_row_converged(row), "stop",
                     topotip_stop_name(row->stop),              //
                     "iterations", (json_int_t)row->iterations, //
                     "marginal_error", row->marginal_error,     //
                     "matching_stop", row->observed ? NULL : topotip_stop_name(row->matching_stop));
}

static json_t *reals_json(const double *values, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        array = append_json(array, json_real(values[i]));
    return array;
}

/* Takes over `object`. */
static json_t *with_outcomes(json_t *object, const run_results *run, const group_results *result) {
    const topotip_preparation *preparation = &result->group.preparation;
    const size_t d = result->group.input->axes.width;
    object = set_json(object, "scale", json_real(result->series->scale));
    object = set_json(object, "remarks", remarks_json(run, result));
    if (preparation->means)
        object = set_json(set_json(object, "means", reals_json(preparation->means, d)),
                          "deviations", reals_json(preparation->deviations, d));
    if (preparation->landmarks > 0)
        object = set_json(object, "covering_radius", json_real(result->covering_radius));
    if (result->pairs)
        object = set_json(object, "unconverged_pairs",
                          json_integer((json_int_t)result->unconverged_pairs));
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
    for (const group_results *result = run->groups; result < run->groups + run->group_count;
         result++)
        groups = append_json(
            groups,
            with_outcomes(json_pack("{s:o}", "name", text_json(result->group.name)), run, result));
    return set_json(record, "groups", groups);
}

static bool has_same(const json_t *earlier, const json_t *plan, const char *key) {
    return json_equal(json_object_get(earlier, key), json_object_get(plan, key));
}

/* Another CPU only changes last digits, and its work is never reused. A flag that an earlier
 * version did not have was off. */
static const char *other_setting(const json_t *earlier, const json_t *plan) {
    static const char *const parts[] = {"settings", "columns"};
    if (json_integer_value(json_object_get(earlier, "format_version")) > RESULTS_FORMAT)
        return "a later version of topotip";
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        const char *key;
        json_t *value;
        json_object_foreach(json_object_get(plan, parts[i]), key, value) {
            const json_t *before = json_object_get(json_object_get(earlier, parts[i]), key);
            if (strcmp(key, "cpu") != 0 && !json_equal(value, before ? before : json_false()))
                return key;
        }
    }
    return NULL;
}

run_relation compare_with_plan(const json_t *earlier, const json_t *plan, const run_results *run,
                               const char **setting) {
    if ((*setting = other_setting(earlier, plan)))
        return OTHER_SETTINGS;
    const json_t *old = json_object_get(earlier, "fingerprints"),
                 *new = json_object_get(plan, "fingerprints");
    size_t matched = 0;
    for (size_t g = 0; g < run->group_count && matched < json_array_size(old); g++) {
        const json_t *part = json_array_get(old, matched);
        const size_t frames = (size_t)json_integer_value(json_object_get(part, "frames"));
        const char *hash = json_string_value(json_object_get(part, "hash"));
        const input_group *group = &run->groups[g].group;
        matched += json_equal(json_object_get(part, "group"),
                              json_object_get(json_array_get(new, g), "group")) &&
                   hash && frames <= group->frame_count &&
                   strcmp(hash, fingerprint_text(group, frames).text) == 0;
    }
    if (matched == 0 || matched < json_array_size(old))
        return OTHER_INPUT;
    if (!has_same(earlier, plan, "version") || !has_same(earlier, plan, "format_version"))
        return OTHER_VERSION;
    return json_equal(old, new) ? SAME_RUN : FEWER_FRAMES;
}
