#include "io/results.h"

#include "io/json.h"
#include "io/report/report.h"
#include "io/tables.h"

static json_t *texts_json(char *const *texts, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        array = appended(array, text_json(texts[i]));
    return array;
}

static json_t *columns_json(const input_series *input, const char *groups) {
    static const char *const units[] = {"as given", "seconds since 1970-01-01 UTC",
                                        "seconds since midnight"};
    return json_pack("{s:o, s:o, s:s, s:o, s:o}", "group", text_json(groups), "time",
                     text_json(input->time_name), "time_unit", units[input->kind], "id",
                     text_json(input->id_name), "coordinates",
                     texts_json(input->coordinate_names, input->dimension));
}

/* The number of threads is left out, since it changes nothing. */
static json_t *run_settings_json(const all_results *run) {
    const topotip_series *first = run->groups[0].series;
    /* By default each group has its own first frame. */
    json_t *reference = run->reference_given || run->group_count == 1
                            ? json_real(first->rows[first->reference_row].time)
                            : json_null();
    json_t *settings = settings_json(run->settings);
    json_t *schedule = json_pack("{s:o, s:I, s:I, s:I, s:b}",                       //
                                 "reference", reference,                            //
                                 "steps", (json_int_t)run->schedule->steps,         //
                                 "keyframes", (json_int_t)run->schedule->keyframes, //
                                 "bootstrap", (json_int_t)run->replicates,          //
                                 "drop_missing", run->request->drop_missing);
    if (json_object_update_new(settings, schedule) == 0)
        return settings;
    json_decref(settings);
    return NULL;
}

static json_t *outcome_json(const topotip_row *row) {
    const topotip_transport *t = row->transport;
    return json_pack("{s:f, s:b, s:b, s:s, s:I, s:f, s:s*}",                                      //
                     "time", row->time, "observed", row->observed,                                //
                     "converged", topotip_row_converged(row), "stop", topotip_stop_name(t->stop), //
                     "iterations", (json_int_t)t->iterations, "marginal_error",
                     t->marginal_error, //
                     "matching_stop", row->observed ? NULL : topotip_stop_name(row->matching_stop));
}

/* Takes over `object`. */
static json_t *with_outcomes(json_t *object, const topotip_series *series) {
    json_t *frames = json_array();
    for (size_t i = 0; i < series->row_count; i++)
        frames = appended(frames, outcome_json(&series->rows[i]));
    return with_member(with_member(object, "scale", json_real(series->scale)), "frames", frames);
}

static json_t *groups_json(const all_results *all) {
    json_t *groups = json_array();
    for (const run_results *run = all->groups; run < all->groups + all->group_count; run++)
        groups = appended(
            groups, with_outcomes(json_pack("{s:o}", "name", text_json(group_name(run->input))),
                                  run->series));
    return groups;
}

static bool write_record(FILE *file, const void *content) {
    const all_results *all = content;
    const input_series *input = all->groups[0].input;
    json_t *record =
        json_pack("{s:s, s:s, s:i, s:o, s:o, s:I, s:o}",                        //
                  "program", "topotip", "version", topotip_version(),           //
                  "format_version", RESULTS_FORMAT,                             //
                  "inputs", texts_json(input->files.paths, input->files.count), //
                  "columns", columns_json(input, all->request->columns.groups), //
                  "dropped_rows", (json_int_t)input->dropped, "settings", run_settings_json(all));
    record = input->grouped ? with_member(record, "groups", groups_json(all))
                            : with_outcomes(record, all->groups[0].series);
    const bool written = write_json(file, record);
    json_decref(record);
    return written;
}

output_folder results_folder(const char *path, bool force) {
    static const output_file files[] = {
        {"curves.csv", write_curves}, {"bars.csv", write_bars},     {"cycles.csv", write_cycles},
        {"edges.csv", write_edges},   {"points.csv", write_points}, {"events.csv", write_events},
        {"run.json", write_record},
    };
    return (output_folder){path, files, sizeof files / sizeof *files, force, REPORT_FILES};
}
