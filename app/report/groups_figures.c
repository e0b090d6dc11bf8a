/* All the groups of a run in one picture, each in its colour. */
#include <math.h>
#include <stdlib.h>

#include "app/report/figures.h"
#include "app/report/svg.h"

enum { KEY_WIDTH = 190, MOST_NAMED = 24, MOST_DOTS = 10000, SIDE = 330 };

static void draw_keys(FILE *file, const report_data *report) {
    for (size_t g = 0; g < report->folder.group_count && g < MOST_NAMED; g++)
        draw_key(file, KEY_WIDTH - 10, 35, g, report->views[g].results.name);
}

/* Grows the extents to hold every group's first or last frame, along the leading group's axes.
 * With a panel it draws them too. */
static bool visit_ends(const report_data *report, bool last, const panel *p, range extents[2]) {
    for (size_t g = 0; g < report->folder.group_count; g++) {
        const stored_results *results = &report->views[g].results;
        stored_frame frame;
        if (!load_view_frame(&report->views[g], last ? results->curves.rows - 1 : 0, &frame))
            return false;
        const size_t step = 1 + frame.point_count * report->folder.group_count / MOST_DOTS;
        for (size_t i = 0; i < frame.point_count; i += step) {
            const double x = position(report->lead, &frame, i, 0);
            const double y = position(report->lead, &frame, i, 1);
            include(&extents[0], x);
            include(&extents[1], y);
            if (p)
                draw_dot(p, x, y, 1.3, group_colour(g).text);
        }
        free(frame.points);
    }
    return true;
}

bool write_group_clouds_figure(FILE *file, const void *content) {
    const report_data *report = content;
    range extents[2] = {EMPTY_RANGE, EMPTY_RANGE};
    bool ok = visit_ends(report, false, NULL, extents) && visit_ends(report, true, NULL, extents);
    begin_figure(file, KEY_WIDTH + 2 * (SIDE + 80), SIDE + 100);
    draw_keys(file, report);
    for (int place = 0; ok && place < 2; place++) {
        const bool last = place == 1;
        const panel p = square_panel(file, extents[0], extents[1],
                                     KEY_WIDTH + 60 + place * (SIDE + 80), 35, SIDE);
        ok = visit_ends(report, last, &p, extents);
        draw_axes(&p, axis_name(report->lead, 0), axis_name(report->lead, 1));
        draw_text(file, p.left + p.width / 2, p.top - 10, TITLE,
                  last ? "last frame" : "first frame");
    }
    end_figure(file);
    return ok;
}

bool write_group_curves_figure(FILE *file, const void *content) {
    static const char *const drawn[] = {"geom", "topo", "hyper", "pe", "he_v", "he_e"};
    enum { COLUMNS = 3, WIDTH = 320, HEIGHT = 215 };
    const report_data *report = content;
    begin_figure(file, KEY_WIDTH + COLUMNS * WIDTH, 2 * HEIGHT + 10);
    draw_keys(file, report);
    for (size_t i = 0; i < sizeof drawn / sizeof *drawn; i++) {
        const size_t column = column_named(&report->lead->results.curves, drawn[i]);
        const size_t across = i % COLUMNS, down = i / COLUMNS;
        const panel p = {.file = file,
                         .left = KEY_WIDTH + 65.0 + WIDTH * (double)across,
                         .top = 20.0 + HEIGHT * (double)down,
                         .width = 240,
                         .height = 150,
                         .x = padded((range){0, 1}),
                         .y = padded(range_over_groups(report, column))};
        for (size_t g = 0; g < report->folder.group_count; g++) {
            const stored_table *curves = &report->views[g].results.curves;
            fprintf(file, "<polyline fill=\"none\" stroke=\"%s\" stroke-width=\"1.3\" points=\"",
                    group_colour(g).text);
            for (size_t row = 0; row < curves->rows; row++)
                fprintf(file, "%.1f,%.1f ", x_of(&p, number_at(curves, row, CURVE_TAU)),
                        y_of(&p, number_at(curves, row, column)));
            fputs("\"/>\n", file);
        }
        draw_axes(&p, "tau", drawn[i]);
    }
    end_figure(file);
    return true;
}
