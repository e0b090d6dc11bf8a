#include "app/live/row_line.h"

#include <math.h>
#include <stdlib.h>

#include "app/base/dates.h"
#include "app/base/json.h"
#include "app/base/numbers.h"
#include "app/run/sentences.h"

/* Jansson would give every number 17 digits, so it writes only the names. */
static bool put_number(FILE *file, const char *name, double value) {
    json_t *key = text_json(name);
    fputs(", ", file);
    const bool ok = key && json_dumpf(key, file, JSON_ENCODE_ANY) == 0;
    json_decref(key);
    fprintf(file, ": %s", isfinite(value) ? format_number(value).text : "null");
    return ok;
}

/* `tau` and `state` need the frames that are still to come. */
static bool put_row(FILE *file, const input_series *input, const topotip_reading *reading) {
    const topotip_row *row = reading->row;
    fprintf(file, "{\"time\": %s", format_number(row->time).text);
    if (input->kind == TIME_DATE)
        fprintf(file, ", \"date\": \"%s\"", format_date(row->time).text);
    fprintf(file, ", \"warning\": %.3f, \"alarm\": %d, \"points\": %zu, \"cycles\": %zu",
            reading->warning, topotip_is_alarm(reading->warning), row->points, row->cycles);
    bool ok = true;
    for (topotip_indicator k = 0; ok && k < TOPOTIP_INDICATORS; k++)
        if (topotip_is_measured(k, &input->options->settings))
            ok = put_number(file, topotip_indicator_name(k), row->values[k]);
    for (size_t k = 0; ok && k < reading->moment_count; k++)
        ok = put_number(file, name_moment(input, &reading->moments[k]).text, row->moments[k].value);
    fprintf(file, ", \"converged\": %d, \"observed\": 1, \"dropped_variance\": 0",
            topotip_row_converged(row));
    fputs(", \"tau\": null, \"state\": null}", file);
    return ok;
}

char *row_line(const input_series *input, const topotip_reading *reading) {
    char *line = NULL;
    size_t size;
    FILE *file = open_memstream(&line, &size);
    if (!file)
        return NULL;
    const bool ok = put_row(file, input, reading);
    if (fclose(file) == 0 && ok)
        return line;
    free(line);
    return NULL;
}
