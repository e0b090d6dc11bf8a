#include "app/report/time_panel.h"

#include <math.h>
#include <string.h>

#include "app/base/indicators.h"
#include "app/base/numbers.h"

enum { LANES = 3, LANE_HEIGHT = 14, WIDEST_PANEL = 1024 };

range times_of(const group_view *view, row_span rows) {
    return (range){time_at(&view->results, rows.first), time_at(&view->results, rows.last)};
}

bool is_dated(const group_view *view) {
    return has_column(&view->results.curves, "date");
}

bool has_reconstructed_frames(const group_view *view) {
    for (size_t row = 0; row < view->results.curves.rows; row++)
        if (number_at(&view->results.curves, row, CURVE_OBSERVED) == 0)
            return true;
    return false;
}

size_t add_curve(const stored_results *results, const char *name, const char **names,
                 size_t count) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(names[i], name) == 0)
            return count;
    if (!has_column(&results->curves, name))
        return count;
    names[count] = name;
    return count + 1;
}

size_t add_evidence(const stored_results *results, const char **names, size_t count, size_t most) {
    for (size_t row = 0; row < results->events.rows && count < most; row++)
        count = add_curve(results, text_named(&results->events, row, "evidence"), names, count);
    return count;
}

const char *curve_label(const char *name) {
    const indicator_info *indicator = indicator_named(name); /* NULL for a moment */
    return indicator && indicator->label ? indicator->label : name;
}

static size_t band_column(const stored_table *curves, const char *name, const char *side) {
    char full[300];
    snprintf(full, sizeof full, "%s_%s", name, side);
    return column_named(curves, full);
}

range curve_range(const group_view *view, const char *name, row_span rows) {
    const stored_table *curves = &view->results.curves;
    const indicator_info *indicator = indicator_named(name);
    const size_t columns[] = {column_named(curves, name), band_column(curves, name, "low"),
                              band_column(curves, name, "high")};
    range values = indicator && indicator->is_count ? (range){0, 1} : EMPTY_RANGE;
    for (size_t row = rows.first; row <= rows.last; row++)
        for (size_t k = 0; k < sizeof columns / sizeof *columns; k++)
            include(&values, number_at(curves, row, columns[k]));
    return values;
}

void put_vertex(const panel *p, const stored_table *curves, size_t row, size_t column) {
    fprintf(p->file, "%.1f,%.1f ", x_of(p, number_at(curves, row, TIME_COLUMN)),
            y_of(p, number_at(curves, row, column)));
}

/* Out along its upper edge, and back along the lower. */
static void draw_band(const panel *p, const stored_table *curves, size_t low, size_t high,
                      row_span rows) {
    fputs("<polygon fill=\"" BLUE "\" opacity=\"0.2\" points=\"", p->file);
    for (size_t row = rows.first; row <= rows.last; row++)
        put_vertex(p, curves, row, high);
    for (size_t row = rows.last + 1; row > rows.first; row--)
        put_vertex(p, curves, row - 1, low);
    fputs("\"/>\n", p->file);
}

/* With dots at the observed frames among reconstructed ones, and crosses at the unconverged. */
static void draw_line(const panel *p, const group_view *view, size_t column, row_span rows) {
    const stored_table *curves = &view->results.curves;
    const bool dashed = has_reconstructed_frames(view);
    fprintf(p->file,
            "<polyline fill=\"none\" stroke=\"" BLUE
            "\" stroke-width=\"1.5\" stroke-linejoin=\"round\"%s points=\"",
            dashed ? " stroke-dasharray=\"4 3\"" : "");
    for (size_t row = rows.first; row <= rows.last; row++)
        put_vertex(p, curves, row, column);
    fputs("\"/>\n", p->file);
    const size_t converged = column_named(curves, "converged");
    for (size_t row = rows.first; row <= rows.last; row++) {
        const double time = time_at(&view->results, row), value = number_at(curves, row, column);
        if (dashed && number_at(curves, row, CURVE_OBSERVED) == 1)
            draw_dot(p, time, value, 2.5, BLUE);
        if (number_at(curves, row, converged) == 0)
            fprintf(p->file,
                    "<path d=\"M%.1f %.1fm-3 -3l6 6m0 -6l-6 6\" stroke=\"" VERMILION "\"/>\n",
                    x_of(p, time), y_of(p, value));
    }
}

bool draw_curve(const panel *p, const group_view *view, const char *name, row_span rows) {
    const stored_table *curves = &view->results.curves;
    const size_t low = band_column(curves, name, "low"), high = band_column(curves, name, "high");
    if (low < curves->columns)
        draw_band(p, curves, low, high, rows);
    draw_line(p, view, column_named(curves, name), rows);
    return low < curves->columns;
}

static const char *event_colour(const group_view *view, size_t row) {
    return strcmp(text_at(&view->results.events, row, EVENT_KIND), "topological") == 0 ? ORANGE
                                                                                       : PURPLE;
}

double events_height(const group_view *view) {
    return LANE_HEIGHT * fmin((double)view->results.events.rows, LANES);
}

/* The lowest lane whose pixels between those two are free, which are then taken; or LANES. */
static size_t take_lane(bool taken[LANES][WIDEST_PANEL], double left, double right) {
    const size_t first = (size_t)fmin(fmax(left + 20, 0), WIDEST_PANEL - 1);
    const size_t count = (size_t)fmin(fmax(right - left, 1), (double)(WIDEST_PANEL - first));
    size_t lane = 0;
    while (lane < LANES && memchr(taken[lane] + first, true, count))
        lane++;
    if (lane < LANES)
        memset(taken[lane] + first, true, count);
    return lane;
}

static bool is_in_panel(const panel *p, const stored_table *events, size_t row) {
    return fmax(number_at(events, row, EVENT_EARLIEST), p->x.low) <=
           fmin(number_at(events, row, EVENT_LATEST), p->x.high);
}

/* A step's line runs down to `foot`. */
static void draw_event(const panel *p, const group_view *view, size_t row, double foot,
                       bool taken[LANES][WIDEST_PANEL]) {
    const stored_table *events = &view->results.events;
    const double time = number_at(events, row, EVENT_TIME);
    const double start = x_of(p, fmax(number_at(events, row, EVENT_EARLIEST), p->x.low));
    const double end = x_of(p, fmin(number_at(events, row, EVENT_LATEST), p->x.high));
    const bool is_step = strcmp(text_named(events, row, "course"), "drift") != 0;
    const number_text number = format_count(view->results.located[row].number);
    const double middle = (start + end) / 2;
    const double width = fmax(end - start - 1, 5 + LETTER_WIDTH * (double)strlen(number.text));
    const size_t lane =
        take_lane(taken, middle - width / 2 - p->left, middle + width / 2 + 2 - p->left);
    const double top = p->top - (lane < LANES ? LANE_HEIGHT * (double)(lane + 1) : 0);
    const char *ink = event_colour(view, row);
    if (is_step && time >= p->x.low && time <= p->x.high)
        fprintf(p->file,
                "<path class=\"step\" d=\"M%.1f %.1fV%.1f\" stroke=\"%s\" stroke-width=\"1.3\"/>\n",
                x_of(p, time), p->top - 2, foot, ink);
    if (lane == LANES) {
        fprintf(p->file, "<path d=\"M%.1f %.1fH%.1f\" stroke=\"%s\" stroke-width=\"2\"/>\n", start,
                top + 1, end, ink);
        return;
    }
    fprintf(p->file,
            "<rect class=\"event\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"12\" rx=\"2\" "
            "fill=\"%s\" stroke=\"%s\"/>\n",
            middle - width / 2, top, width, is_step ? ink : "white", ink);
    draw_text(p->file, middle, top + 10, CENTRED, number.text);
}

void draw_events(const panel *p, const group_view *view) {
    bool taken[LANES][WIDEST_PANEL] = {0};
    const stored_table *events = &view->results.events;
    double count = 0;
    for (size_t row = 0; row < events->rows; row++)
        count += is_in_panel(p, events, row);
    /* Lines that are this close would merge into a slab, so they are cut short. */
    const bool is_crowded = p->width < 12 * count;
    for (size_t row = 0; row < events->rows; row++)
        if (is_in_panel(p, events, row))
            draw_event(p, view, row, p->top + (is_crowded ? 3 : p->height), taken);
}
