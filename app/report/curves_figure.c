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

static void draw_band(const panel *p, const stored_table *curves, size_t low, size_t high) {
    fputs("<polygon fill=\"" BLUE "\" opacity=\"0.2\" points=\"", p->file);
    for (size_t i = 0; i < 2 * curves->rows; i++) {
        const size_t row = i < curves->rows ? i : 2 * curves->rows - 1 - i;
        fprintf(p->file, "%.1f,%.1f ", x_of(p, time_of(curves, row)),
                y_of(p, number_at(curves, row, i < curves->rows ? high : low)));
    }
    fputs("\"/>\n", p->file);
}

/* Returns whether any frame is reconstructed. */
static bool draw_line(const panel *p, const stored_table *curves, size_t column) {
    bool dashed = false;
    for (size_t row = 0; row < curves->rows; row++)
        dashed |= number_at(curves, row, CURVE_OBSERVED) == 0;
    fprintf(p->file,
            "<polyline fill=\"none\" stroke=\"" BLUE
            "\" stroke-width=\"1.5\" stroke-linejoin=\"round\"%s points=\"",
            dashed ? " stroke-dasharray=\"4 3\"" : "");
    for (size_t row = 0; row < curves->rows; row++)
        fprintf(p->file, "%.1f,%.1f ", x_of(p, time_of(curves, row)),
                y_of(p, number_at(curves, row, column)));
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
    return dashed;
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

bool write_curves_figure(FILE *file, const void *content) {
    const group_view *view = ((const report_data *)content)->lead;
    const stored_table *curves = &view->results.curves;
    const range times = padded((range){time_of(curves, 0), time_of(curves, curves->rows - 1)});
    bool dashed = false, banded = false;
    begin_figure(file, COLUMNS * CELL_WIDTH, 2 * CELL_HEIGHT + 30);
    const char *names[PANELS];
    for (size_t i = 0, count = choose_curves(&view->results, names); i < count; i++) {
        const char *name = names[i];
        const indicator_info *indicator = indicator_named(name); /* NULL for a moment */
        const size_t columns[] = {column_named(curves, name), band_column(curves, name, "low"),
                                  band_column(curves, name, "high")};
        range values = indicator && indicator->is_count ? (range){0, 1} : EMPTY_RANGE;
        for (size_t row = 0; row < curves->rows; row++)
            for (size_t k = 0; k < 3; k++)
                include(&values, number_at(curves, row, columns[k]));
        const size_t across = i % COLUMNS, down = i / COLUMNS;
        const panel p = {file,
                         65.0 + CELL_WIDTH * (double)across,
                         12.0 + CELL_HEIGHT * (double)down,
                         240,
                         150,
                         times,
                         padded(values),
                         column_named(curves, "date") < curves->columns};
        draw_events(&p, &view->results.events);
        banded |= columns[1] < curves->columns;
        if (columns[1] < curves->columns)
            draw_band(&p, curves, columns[1], columns[2]);
        dashed = draw_line(&p, curves, columns[0]);
        draw_axes(&p, time_name(view), indicator && indicator->label ? indicator->label : name);
    }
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
