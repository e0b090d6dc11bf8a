/* The page's data: the tables as JSON, and each frame's cloud as 16-bit numbers in base64.
 * assets/1-data.js reads it. */
#include "app/report/page.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/base/indicators.h"
#include "app/base/json.h"
#include "app/report/view.h"

/* 16-bit numbers for all the points and edges. With the rest, the page stays under 15 MB. */
static const double WORD_BUDGET = 4.8e6;

/* Of one frame's points, on cycles and again off them, so that 16 bits can number all. */
enum { MOST_SHOWN = 30000 };

static json_t *base64_json(const uint16_t *words, size_t count) {
    static const char ALPHABET[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char *text = malloc(3 * count + 1), *end = text;
    if (!text)
        return NULL;
    uint32_t bits = 0;
    int held = 0; /* how many of the low bits are still to be written, 6 to a letter */
    for (size_t i = 0; i < count; i++) { /* high byte first, and no padding, which atob allows */
        bits = bits << 16 | words[i];
        held += 16;
        while (held >= 6) {
            held -= 6;
            *end++ = ALPHABET[(bits >> held) & 63];
        }
    }
    if (held > 0)
        *end++ = ALPHABET[(bits << (6 - held)) & 63];
    json_t *json = json_stringn(text, (size_t)(end - text));
    free(text);
    return json;
}

static uint16_t quantise(double value, range extent) {
    return extent.high > extent.low
               ? (uint16_t)lround((value - extent.low) / (extent.high - extent.low) * UINT16_MAX)
               : 0;
}

/* Format 1 stored names without escapes. */
static json_t *stored_text_json(const char *text) {
    return escaped_json(text, TO_COPY);
}

static json_t *short_json(double value) {
    char rounded[32];
    snprintf(rounded, sizeof rounded, "%.6g", value);
    return json_real(strtod(rounded, NULL));
}

/* Six digits, except for times, which may be seconds since 1970. */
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
        json_t *values = json_array();
        for (size_t row = 0; row < table->rows; row++)
            values = append_json(values, cell_json(table, row, column, column < exact_columns));
        ok = put_json(file, column ? "," : "{", stored_text_json(table->names[column]));
        ok = put_json(file, ":", values) && ok;
    }
    fputc('}', file);
    return ok;
}

static json_t *bars_json(const stored_frame *frame) {
    json_t *list = json_array();
    for (size_t i = 0; i < frame->bar_count && i < MOST_DRAWN_CYCLES; i++) {
        const stored_bar *bar = &frame->bars[i];
        list =
            append_json(list, json_pack("[o, o, o, o]", short_json(bar->birth),
                                        short_json(bar->death), json_integer(llround(bar->track)),
                                        json_integer(llround(bar->dimension))));
    }
    return list;
}

typedef struct packer {
    const group_view *view;
    stored_frame frame;
    size_t *places; /* per point of the frame, 1 more than its place among those shown; or 0 */
    size_t shown;
    uint16_t *words; /* per shown point, its axes and then its field */
} packer;

/* Adds the point to those shown, unless it is there, and returns its place among them. */
static uint16_t show(packer *p, size_t point) {
    const group_view *view = p->view;
    if (p->places[point] == 0) {
        uint16_t *words = p->words + p->shown * (view->axis_count + 1);
        for (size_t axis = 0; axis < view->axis_count; axis++)
            words[axis] = quantise(position(view, &p->frame, point, axis), view->extents[axis]);
        words[view->axis_count] = quantise(field_at(view, &p->frame, point), view->field);
        p->shown++;
        p->places[point] = p->shown;
    }
    return (uint16_t)(p->places[point] - 1);
}

/* Shows the points of the drawn cycles, and `share` of the others, evenly through the rows. `edges`
 * has room for three words per edge: its cycle and its ends. */
static json_t *pack_frame(packer *p, uint16_t *edges, double share) {
    size_t edge_words = 0;
    for (size_t i = 0; i < p->frame.edge_count; i++) {
        const stored_edge *edge = &p->frame.edges[i];
        if (edge->cycle >= MOST_DRAWN_CYCLES || p->shown >= MOST_SHOWN)
            continue;
        edges[edge_words++] = (uint16_t)edge->cycle;
        edges[edge_words++] = show(p, edge->ends[0]);
        edges[edge_words++] = show(p, edge->ends[1]);
    }
    for (size_t i = 0; i < p->frame.point_count; i++)
        if (ceil((double)(i + 1) * share) > ceil((double)i * share))
            show(p, i);
    json_t *json = json_object();
    json = set_json(json, "points", base64_json(p->words, p->shown * (p->view->axis_count + 1)));
    json = set_json(json, "edges", base64_json(edges, edge_words));
    return set_json(json, "bars", bars_json(&p->frame));
}

static json_t *frame_json(const group_view *view, size_t number, double share) {
    packer p = {.view = view};
    if (!load_view_frame(view, number, &p.frame))
        return NULL;
    const size_t points = p.frame.point_count;
    p.places = calloc(points, sizeof *p.places);
    p.words = calloc(points, (view->axis_count + 1) * sizeof *p.words);
    uint16_t *edges = calloc(3 * p.frame.edge_count + 1, sizeof *edges);
    json_t *json = NULL;
    if (p.places && p.words && edges)
        json = pack_frame(&p, edges, fmin(share, MOST_SHOWN / (double)points));
    free(p.frame.points);
    free(p.places);
    free(p.words);
    free(edges);
    return json;
}

static json_t *pairs_json(const stored_results *results) {
    const size_t count = results->paired * results->paired;
    uint16_t *words = calloc(count + 1, sizeof *words);
    if (!words)
        return NULL;
    range values = {0, 0};
    for (size_t i = 0; i < count; i++)
        include(&values, results->pairs[i]);
    for (size_t i = 0; i < count; i++)
        words[i] = quantise(results->pairs[i], values);
    json_t *json =
        json_pack("{s:f, s:o}", "highest", values.high, "values", base64_json(words, count));
    free(words);
    return json;
}

static bool put_view(FILE *file, const group_view *view, double share) {
    const stored_results *results = &view->results;
    json_t *axes = json_array();
    for (size_t axis = 0; axis < view->axis_count; axis++)
        axes =
            append_json(axes, json_pack("{s:s, s:f, s:f}", "name", axis_name(view, axis), "low",
                                        view->extents[axis].low, "high", view->extents[axis].high));
    bool ok = put_json(file, "{\"axes\":", axes) &&
              put_json(file, ",\"name\":", stored_text_json(results->name)) &&
              put_json(file, ",\"highestField\":", json_real(view->field.high)) &&
              put_json(file, ",\"pairs\":", results->pairs ? pairs_json(results) : json_null()) &&
              put_table(file, ",\"curves\":", &results->curves, 1) &&
              put_table(file, ",\"events\":", &results->events, EVENT_LATEST + 1);
    for (size_t i = 0; ok && i < results->curves.rows; i++)
        ok = put_json(file, i ? "," : ",\"frames\":[", frame_json(view, i, share));
    fputs("]}", file);
    return ok;
}

/* Of the points that are not on cycles. An edge takes three words and about one point of the
 * budget, but a tenth of the budget is always left for the other points. */
static double share_to_show(const report_data *report) {
    double points = 0, on_cycles = 0;
    for (size_t g = 0; g < report->folder.group_count; g++) {
        points += (double)report->views[g].point_count;
        on_cycles += (double)report->views[g].edge_count;
    }
    const double budget = fmax(WORD_BUDGET - 3 * on_cycles, WORD_BUDGET / 10) /
                          (double)(report->lead->axis_count + 1);
    return points <= budget ? 1 : fmax(budget - on_cycles, budget / 10) / points;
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
    const double share = share_to_show(report);
    fputs((const char *)PAGE_HEAD, file);
    bool ok = put_json(file, "{\"run\":", json_incref(report->folder.record)) &&
              put_json(file, ",\"mainCurves\":", meanings_json(true)) &&
              put_json(file, ",\"moreCurves\":", meanings_json(false)) &&
              put_json(file, ",\"timeName\":", stored_text_json(time_name(report->lead))) &&
              put_json(file, ",\"lead\":", json_integer(report->lead - report->views));
    for (size_t g = 0; ok && g < report->folder.group_count; g++) {
        fputs(g ? "," : ",\"groups\":[", file);
        ok = put_view(file, &report->views[g], share);
    }
    fprintf(file, "]}%s", (const char *)PAGE_TAIL);
    return ok;
}
