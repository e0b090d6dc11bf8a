#include "app/report/figures.h"

#include <math.h>
#include <string.h>

#include "app/base/indicators.h"
#include "app/report/svg.h"

enum { PANELS = 6, COLUMNS = 3, CELL_WIDTH = 320, CELL_HEIGHT = 205 };

static double time_of(const stored_table *curves, size_t row) {
    return number_at(curves, row, TIME_COLUMN);
}

static size_t band_column(const stored_table *curves, const char *name, const char *side) {
    char full[300];
    snprintf(full, sizeof full, "%s_%s", name, side);
    return column_named(curves, full);
}

static void draw_events(const panel *p, const stored_table *events) {
    for (size_t i = events->rows; i-- > 0;) {
        const bool topological = strcmp(text_at(events, i, EVENT_KIND), "topological") == 0;
        const double left = x_of(p, number_at(events, i, EVENT_EARLIEST));
        fprintf(p->file,
                "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" fill=\"%s\" "
                "opacity=\"%g\"/>\n",
                left, p->top, x_of(p, number_at(events, i, EVENT_LATEST)) - left, p->height,
                topological ? ORANGE : GREY, topological ? 0.35 : 0.13);
    }
}

static void put_vertex(const panel *p, const stored_table *curves, size_t row, size_t column) {
    fprintf(p->file, "%.1f,%.1f ", x_of(p, time_of(curves, row)),
            y_of(p, number_at(curves, row, column)));
}

/* Out along its upper edge, and back along the lower. */
static void draw_band(const panel *p, const stored_table *curves, size_t low, size_t high) {
    fputs("<polygon fill=\"" BLUE "\" opacity=\"0.2\" points=\"", p->file);
    for (size_t row = 0; row < curves->rows; row++)
        put_vertex(p, curves, row, high);
    for (size_t row = curves->rows; row > 0; row--)
        put_vertex(p, curves, row - 1, low);
    fputs("\"/>\n", p->file);
}

static bool has_reconstructed_frames(const stored_table *curves) {
    for (size_t row = 0; row < curves->rows; row++)
        if (number_at(curves, row, CURVE_OBSERVED) == 0)
            return true;
    return false;
}

/* With dots at the observed frames among reconstructed ones, and crosses at the unconverged. */
static void draw_line(const panel *p, const stored_table *curves, size_t column) {
    const bool dashed = has_reconstructed_frames(curves);
    fprintf(p->file,
            "<polyline fill=\"none\" stroke=\"" BLUE
            "\" stroke-width=\"1.5\" stroke-linejoin=\"round\"%s points=\"",
            dashed ? " stroke-dasharray=\"4 3\"" : "");
    for (size_t row = 0; row < curves->rows; row++)
        put_vertex(p, curves, row, column);
    fputs("\"/>\n", p->file);
    const size_t converged = column_named(curves, "converged");
    for (size_t row = 0; row < curves->rows; row++) {
        const double time = time_of(curves, row), value = number_at(curves, row, column);
        if (dashed && number_at(curves, row, CURVE_OBSERVED) == 1)
            draw_dot(p, time, value, 2.5, BLUE);
        if (number_at(curves, row, converged) == 0)
            fprintf(p->file,
                    "<path d=\"M%.1f %.1fm-3 -3l6 6m0 -6l-6 6\" stroke=\"" VERMILION "\"/>\n",
                    x_of(p, time), y_of(p, value));
    }
}

/* Returns the new count. */
static size_t add_panel(const stored_results *results, const char *name, const char **names,
                        size_t count) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(names[i], name) == 0)
            return count;
    if (column_named(&results->curves, name) == results->curves.columns)
        return count;
    names[count] = name;
    return count + 1;
}

/* The curves that the events rest on, in the first row at most, and then the usual ones. */
static size_t choose_curves(const stored_results *results, const char **names) {
    const size_t evidence = column_named(&results->events, "evidence");
    size_t count = 0;
    for (size_t row = 0; row < results->events.rows && count < COLUMNS; row++)
        count = add_panel(results, text_at(&results->events, row, evidence), names, count);
    for (int place = 1; headline_indicator(place) && count < PANELS; place++)
        count = add_panel(results, headline_indicator(place)->name, names, count);
    return count;
}

/* Draws a curve in the panel of that number. Returns whether it has a band. */
static bool draw_panel(FILE *file, const group_view *view, const char *name, size_t number) {
    const stored_table *curves = &view->results.curves;
    const indicator_info *indicator = indicator_named(name); /* NULL for a moment */
    const size_t column = column_named(curves, name);
    const size_t low = band_column(curves, name, "low"), high = band_column(curves, name, "high");
    range values = indicator && indicator->is_count ? (range){0, 1} : EMPTY_RANGE;
    for (size_t row = 0; row < curves->rows; row++) {
        include(&values, number_at(curves, row, column));
        include(&values, number_at(curves, row, low));
        include(&values, number_at(curves, row, high));
    }
    const size_t across = number % COLUMNS, down = number / COLUMNS;
    const panel p = {.file = file,
                     .left = 65.0 + CELL_WIDTH * (double)across,
                     .top = 12.0 + CELL_HEIGHT * (double)down,
                     .width = 240,
                     .height = 150,
                     .x = padded((range){time_of(curves, 0), time_of(curves, curves->rows - 1)}),
                     .y = padded(values),
                     .dated = column_named(curves, "date") < curves->columns};
    const bool banded = low < curves->columns;
    draw_events(&p, &view->results.events);
    if (banded)
        draw_band(&p, curves, low, high);
    draw_line(&p, curves, column);
    draw_axes(&p, time_name(view), indicator && indicator->label ? indicator->label : name);
    return banded;
}

bool write_curves_figure(FILE *file, const void *content) {
    const group_view *view = ((const report_data *)content)->lead;
    const char *names[PANELS];
    const size_t count = choose_curves(&view->results, names);
    const bool dashed = count > 0 && has_reconstructed_frames(&view->results.curves);
    bool banded = false;
    begin_figure(file, COLUMNS * CELL_WIDTH, 2 * CELL_HEIGHT + 30);
    for (size_t i = 0; i < count; i++)
        if (draw_panel(file, view, names[i], i))
            banded = true;
    char key[256];
    snprintf(key, sizeof key, "%s%s%s",
             view->results.events.rows ? "Orange: topological event. Grey: geometric event. "
                                       : "No event. ",
             dashed ? "Dots: observed frames. Dashes: reconstructed. " : "",
             banded ? "Blue band: 95% sampling range." : "");
    draw_text(file, COLUMNS * CELL_WIDTH / 2.0, 2 * CELL_HEIGHT + 18, CENTRED, key);
    draw_group_name(file, view);
    end_figure(file);
    return true;
}
