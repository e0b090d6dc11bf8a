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

static json_t *columns_json(const input_series *input) {
    static const char *const units[] = {"as given", "seconds since 1970-01-01 UTC",
                                        "seconds since midnight"};
    return json_pack("{s:o, s:s, s:o, s:o}", "time", text_json(input->time_name), "time_unit",
                     units[input->kind], "id", text_json(input->id_name), "coordinates",
                     texts_json(input->coordinate_names, input->dimension));
}

/* The number of threads is left out, since it changes nothing. */
static json_t *run_settings_json(const run_results *run) {
    json_t *settings = settings_json(run->settings);
    json_t *schedule = json_pack("{s:f, s:I, s:I, s:I, s:b}",                                     //
                                 "reference", run->series->rows[run->series->reference_row].time, //
                                 "steps", (json_int_t)run->schedule->steps,                       //
                                 "keyframes", (json_int_t)run->schedule->keyframes,               //
                                 "bootstrap", (json_int_t)run->replicates,                        //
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

static bool write_record(FILE *file, const void *content) {
    const run_results *run = content;
    json_t *frames = json_array();
    for (size_t i = 0; i < run->series->row_count; i++)
        frames = appended(frames, outcome_json(&run->series->rows[i]));
    json_t *record =
        json_pack("{s:s, s:s, s:i, s:o, s:o, s:I, s:o, s:f, s:o}",                        //
                  "program", "topotip", "version", topotip_version(),                     //
                  "format_version", RESULTS_FORMAT,                                       //
                  "inputs", texts_json(run->input->files.paths, run->input->files.count), //
                  "columns", columns_json(run->input),                                    //
                  "dropped_rows", (json_int_t)run->input->dropped,                        //
                  "settings", run_settings_json(run), "scale", run->series->scale,        //
                  "frames", frames);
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
