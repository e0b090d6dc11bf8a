/* The page's data: the tables as JSON, and each frame's cloud as 16-bit numbers in base64.
 * assets/1-data.js reads it. */
#include "app/report/page.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/base/indicators.h"
#include "app/base/json.h"
#include "app/report/packing.h"
#include "app/report/page_evidence.h"
#include "app/report/page_frames.h"
#include "app/report/page_signal.h"

/* 16-bit numbers for all the points and edges, and the most of them that the events' frames and the
 * signals may take. With the rest, the page stays under 15 MB. */
static const double WORD_BUDGET = 4.8e6, EVIDENCE_BUDGET = 6e5, SIGNAL_BUDGET = 3e5;

/* Of each of an event's frames. */
enum { MOST_IN_SCENE = 10000, LEAST_IN_SCENE = 30 };

/* How far the data is thinned to keep within those. */
typedef struct thinning {
    double share;        /* of the frames' points that are not on cycles */
    size_t scene_points; /* the most in each of an event's frames */
    size_t signal_step;
} thinning;

/* Six digits, except for times, which may be seconds since 1970, and for tracks. */
static json_t *cell_json(const stored_table *table, size_t row, size_t column, bool exact) {
    const double value = number_at(table, row, column);
    if (isnan(value))
        return stored_text_json(text_at(table, row, column));
    return exact ? json_real(value) : short_json(value);
}

/* Inside a script element, only '<' could end the data early. */
static int put_in_script(const char *text, size_t length, void *file) {
    const char *end = text + length;
    const char *bracket = memchr(text, '<', length);
    while (bracket) {
        fwrite(text, 1, (size_t)(bracket - text), file);
        fputs("\\u003c", file);
        text = bracket + 1;
        bracket = memchr(text, '<', (size_t)(end - text));
    }
    fwrite(text, 1, (size_t)(end - text), file);
    return 0;
}

/* The data is written a piece at a time, since it can be long. Takes over the value. */
static bool put_json(FILE *file, const char *before, json_t *value) {
    fputs(before, file);
    const bool written =
        value && json_dump_callback(value, put_in_script, file,
                                    JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15)) == 0;
    json_decref(value);
    return written;
}

/* An array per column. */
static bool put_table(FILE *file, const char *before, const stored_table *table,
                      size_t exact_columns) {
    bool ok = true;
    fputs(before, file);
    for (size_t column = 0; ok && column < table->columns; column++) {
        const bool exact = column < exact_columns || strcmp(table->names[column], "track") == 0;
        json_t *values = json_array();
        for (size_t row = 0; row < table->rows; row++)
            values = append_json(values, cell_json(table, row, column, exact));
        ok = put_json(file, column ? "," : "{", stored_text_json(table->names[column]));
        ok = put_json(file, ":", values) && ok;
    }
    fputc('}', file);
    return ok;
}

static json_t *pairs_json(const group_view *view) {
    const stored_results *results = &view->results;
    const size_t count = results->paired * results->paired;
    uint16_t *words = calloc(count + 1, sizeof *words);
    if (!words)
        return NULL;
    range values = {0, 0};
    for (size_t i = 0; i < count; i++)
        include(&values, results->pairs[i]);
    for (size_t i = 0; i < count; i++)
        words[i] = quantise(results->pairs[i], values);
    json_t *json = json_object();
    json = set_json(json, "highest", json_real(values.high));
    json = set_json(json, "scale", range_json(view->pair_scale));
    json = set_json(json, "values", base64_json(words, count));
    free(words);
    return json;
}

static bool put_view(FILE *file, const group_view *view, const thinning *thin) {
    const stored_results *results = &view->results;
    json_t *axes = json_array();
    for (size_t axis = 0; axis < view->axis_count; axis++)
        axes =
            append_json(axes, json_pack("{s:s, s:f, s:f}", "name", axis_name(view, axis), "low",
                                        view->extents[axis].low, "high", view->extents[axis].high));
    bool ok = put_json(file, "{\"axes\":", axes) &&
              put_json(file, ",\"name\":", stored_text_json(results->name)) &&
              put_json(file, ",\"hasClusters\":", json_boolean(view->has_clusters)) &&
              put_json(file, ",\"signal\":", signal_json(view, thin->signal_step)) &&
              put_json(file, ",\"pairs\":", results->pairs ? pairs_json(view) : json_null()) &&
              put_table(file, ",\"curves\":", &results->curves, 1) &&
              put_table(file, ",\"events\":", &results->events, EVENT_LATEST + 1);
    fputs(",\"evidence\":[", file);
    for (size_t i = 0; ok && i < results->events.rows; i++)
        ok = put_json(file, i ? "," : "", evidence_json(view, i, thin->scene_points));
    for (size_t i = 0; ok && i < results->curves.rows; i++)
        ok = put_json(file, i ? "," : "],\"frames\":[", frame_json(view, i, thin->share));
    fputs("]}", file);
    return ok;
}

/* Of the points that are not on cycles. An edge takes three words and about one point of the
 * budget, but a tenth of the budget is always left for the other points. */
static double share_to_show(const report_data *report, double words) {
    double points = 0, on_cycles = 0;
    for (size_t g = 0; g < report->folder.group_count; g++) {
        points += (double)report->views[g].point_count;
        const double pieces = report->views[g].results.boxes.rows > 0 ? 2 : 1; /* if it is cut */
        on_cycles += pieces * (double)report->views[g].edge_count;
    }
    const double budget =
        fmax(words - 3 * on_cycles, words / 10) / (double)(report->lead->axis_count + 1);
    return points <= budget ? 1 : fmax(budget - on_cycles, budget / 10) / points;
}

static thinning plan_thinning(const report_data *report) {
    const stored_folder *folder = &report->folder;
    const double per_point =
        WORDS_PER_SCENE_POINT * SIDES * (double)folder->tables[EVENTS_TABLE].rows;
    const double scene_points =
        fmin(fmax(EVIDENCE_BUDGET / fmax(per_point, 1), LEAST_IN_SCENE), MOST_IN_SCENE);
    const double signal_words = WORDS_PER_STRETCH * (double)folder->tables[SIGNAL_TABLE].rows;
    const double taken =
        fmin(per_point * scene_points, EVIDENCE_BUDGET) + fmin(signal_words, SIGNAL_BUDGET);
    return (thinning){.share = share_to_show(report, WORD_BUDGET - taken),
                      .scene_points = (size_t)scene_points,
                      .signal_step = 1 + (size_t)(signal_words / SIGNAL_BUDGET)};
}

/* Each indicator's meaning by its name: the headline ones in their order, or else the others. */
static json_t *meanings_json(bool headline) {
    json_t *meanings = json_object();
    for (int k = 0; k < TOPOTIP_INDICATORS; k++) {
        const indicator_info *indicator = headline ? headline_indicator(k + 1) : &INDICATORS[k];
        if (indicator && (indicator->headline > 0) == headline)
            meanings = set_json(meanings, indicator->name, json_string(indicator->meaning));
    }
    return meanings;
}

bool write_page(FILE *file, const void *content) {
    const report_data *report = content;
    const thinning thin = plan_thinning(report);
    fputs((const char *)PAGE_HEAD, file);
    bool ok = put_json(file, "{\"run\":", json_incref(report->folder.record)) &&
              put_json(file, ",\"mainCurves\":", meanings_json(true)) &&
              put_json(file, ",\"moreCurves\":", meanings_json(false)) &&
              put_json(file, ",\"timeName\":", stored_text_json(time_name(report->lead))) &&
              put_json(file, ",\"lead\":", json_integer(report->lead - report->views));
    for (size_t g = 0; ok && g < report->folder.group_count; g++) {
        fputs(g ? "," : ",\"groups\":[", file);
        ok = put_view(file, &report->views[g], &thin);
    }
    fprintf(file, "]}%s", (const char *)PAGE_TAIL);
    return ok;
}
