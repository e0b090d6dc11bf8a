/* The page's data: the tables as JSON, and each frame's cloud as 16-bit numbers in base64.
 * assets/data.js reads it. */
#include "io/report/page.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/json.h"
#include "io/report/scene.h"

/* 16-bit numbers for all the points and edges. With the rest, the page stays under 15 MB. */
static const double WORD_BUDGET = 4.8e6;

static json_t *base64_json(const uint16_t *words, size_t count) {
    static const char ALPHABET[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char *text = malloc(3 * count + 1), *end = text;
    if (!text)
        return NULL;
    uint32_t bits = 0;
    int held = 0;
    for (size_t i = 0; i < count; i++) { /* high byte first, and no padding, which atob allows */
        bits = bits << 16 | words[i];
        for (held += 16; held >= 6; held -= 6)
            *end++ = ALPHABET[bits >> (held - 6) & 63];
    }
    if (held > 0)
        *end++ = ALPHABET[bits << (6 - held) & 63];
    json_t *json = json_stringn(text, (size_t)(end - text));
    free(text);
    return json;
}

static uint16_t quantise(double value, range r) {
    return r.high > r.low ? (uint16_t)lround((value - r.low) / (r.high - r.low) * UINT16_MAX) : 0;
}

/* Six digits, except for times, which may be seconds since 1970. */
static json_t *cell_json(const stored_table *table, size_t row, size_t column, bool exact) {
    const double value = number_at(table, row, column);
    char rounded[32];
    snprintf(rounded, sizeof rounded, "%.6g", value);
    return isnan(value) ? text_json(text_at(table, row, column))
                        : json_real(exact ? value : strtod(rounded, NULL));
}

/* An array per column. */
static json_t *table_json(const stored_table *table, size_t exact_columns) {
    json_t *object = json_object();
    for (size_t column = 0; column < table->columns; column++) {
        json_t *values = json_array();
        for (size_t row = 0; row < table->rows; row++)
            values = appended(values, cell_json(table, row, column, column < exact_columns));
        object = with_member(object, table->names[column], values);
    }
    return object;
}

static json_t *bars_json(const stored_table *bars, row_range rows) {
    json_t *list = json_array();
    for (size_t row = rows.start; row < rows.end && row < rows.start + MOST_DRAWN_CYCLES; row++)
        list = appended(list, json_pack("[o, o, I]", cell_json(bars, row, BAR_BIRTH, false),
                                        cell_json(bars, row, BAR_DEATH, false),
                                        (json_int_t)number_at(bars, row, BAR_TRACK)));
    return list;
}

typedef struct packer {
    const scene *scene;
    row_range rows;
    size_t *places; /* per point of the frame, 1 more than its place among those shown; or 0 */
    size_t shown;
    uint16_t *words; /* per shown point, its axes and then its field */
} packer;

static uint16_t show(packer *p, size_t row) {
    const scene *s = p->scene;
    size_t *place = &p->places[row - p->rows.start];
    if (*place == 0) {
        uint16_t *words = p->words + p->shown * (s->axis_count + 1);
        for (size_t axis = 0; axis < s->axis_count; axis++)
            words[axis] = quantise(position(s, row, axis), s->extents[axis]);
        words[s->axis_count] =
            quantise(number_at(&s->results.points, row, s->results.field_column), s->field);
        *place = ++p->shown;
    }
    return (uint16_t)(*place - 1);
}

/* Shows the points of the drawn loops, and `share` of the others, evenly through the rows. */
static json_t *frame_json(const scene *s, size_t number, double share) {
    const stored_results *r = &s->results;
    const stored_frame frame = r->frames[number];
    const size_t count = frame.points.end - frame.points.start;
    packer p = {s, frame.points, calloc(count, sizeof(size_t)), 0,
                calloc(count, (s->axis_count + 1) * sizeof(uint16_t))};
    uint16_t *edges = calloc(3 * (frame.edges.end - frame.edges.start) + 1, sizeof *edges),
             *end = edges;
    json_t *json = NULL;
    if (p.places && p.words && edges) {
        for (size_t edge = frame.edges.start; edge < frame.edges.end; edge++) {
            if (number_at(&r->edges, edge, EDGE_CYCLE) >= MOST_DRAWN_CYCLES)
                continue;
            *end++ = (uint16_t)number_at(&r->edges, edge, EDGE_CYCLE);
            *end++ = show(&p, find_point(r, number, number_at(&r->edges, edge, EDGE_FROM)));
            *end++ = show(&p, find_point(r, number, number_at(&r->edges, edge, EDGE_TO)));
        }
        for (size_t i = 0; i < count; i++)
            if (ceil((double)(i + 1) * share) > ceil((double)i * share))
                show(&p, frame.points.start + i);
        json = json_pack("{s:o, s:o, s:o}", "points",
                         base64_json(p.words, p.shown * (s->axis_count + 1)), "edges",
                         base64_json(edges, (size_t)(end - edges)), "bars",
                         bars_json(&r->bars, frame.bars));
    }
    free(p.places);
    free(p.words);
    free(edges);
    return json;
}

static json_t *group_json(const scene *s, double share) {
    const stored_results *r = &s->results;
    json_t *axes = json_array(), *frames = json_array();
    for (size_t axis = 0; axis < s->axis_count; axis++)
        axes = appended(axes, json_pack("{s:s, s:f, s:f}", "name", axis_name(s, axis), "low",
                                        s->extents[axis].low, "high", s->extents[axis].high));
    for (size_t i = 0; i < r->curves.rows; i++)
        frames = appended(frames, frame_json(s, i, share));
    return json_pack("{s:s?, s:o, s:o, s:o, s:f, s:o}", "name", r->name, //
                     "curves", table_json(&r->curves, 1), "events",
                     table_json(&r->events, EVENT_LATEST + 1), //
                     "axes", axes, "highestField", s->field.high, "frames", frames);
}

/* Of the points that are not on loops. */
static double share_to_show(const album *a) {
    double points = 0, on_loops = 0;
    for (size_t g = 0; g < a->folder.group_count; g++) {
        points += (double)a->scenes[g].results.points.rows;
        on_loops += (double)a->scenes[g].results.edges.rows;
    }
    const double budget =
        fmax(WORD_BUDGET - 3 * on_loops, WORD_BUDGET / 10) / (double)(a->lead->axis_count + 1);
    return points <= budget ? 1 : fmax(budget - on_loops, budget / 10) / points;
}

static json_t *page_json(const album *a) {
    const double share = share_to_show(a);
    json_t *groups = json_array();
    for (size_t g = 0; g < a->folder.group_count; g++)
        groups = appended(groups, group_json(&a->scenes[g], share));
    return json_pack("{s:O, s:s, s:I, s:o}", "run", a->folder.record, "timeName",
                     time_name(a->lead), "lead", (json_int_t)(a->lead - a->scenes), "groups",
                     groups);
}

/* Inside a script element, only '<' could end the data early. */
static int put_escaped(const char *text, size_t length, void *file) {
    for (const char *end = text + length, *bracket; text < end; text = bracket + 1) {
        bracket = memchr(text, '<', (size_t)(end - text));
        fwrite(text, 1, (size_t)((bracket ? bracket : end) - text), file);
        if (!bracket)
            break;
        fputs("\\u003c", file);
    }
    return 0;
}

bool write_page(FILE *file, const void *content) {
    json_t *json = page_json(content);
    fputs((const char *)PAGE_HEAD, file);
    const bool written = json && json_dump_callback(json, put_escaped, file,
                                                    JSON_COMPACT | JSON_REAL_PRECISION(15)) == 0;
    fputs((const char *)PAGE_TAIL, file);
    json_decref(json);
    return written;
}
