#include "app/report/figures.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/base/dates.h"
#include "app/report/svg.h"

enum { STRIP_FRAMES = 5, STRIP_CELL = 230, STRIP_PANEL = 155, MOST_DOTS = 20000 };

static void draw_title(const panel *p, const group_view *view, size_t frame) {
    const stored_table *curves = &view->results.curves;
    const double time = number_at(curves, frame, TIME_COLUMN);
    const char *note = number_at(curves, frame, CURVE_OBSERVED) == 0 ? " (reconstructed)" : "";
    /* A long name is left out, since cutting it could split a character. */
    const char *name = strlen(time_name(view)) <= 16 ? time_name(view) : "time";
    char title[96];
    if (column_named(curves, "date") < curves->columns)
        snprintf(title, sizeof title, "%s%s", format_date(time).text, note);
    else
        snprintf(title, sizeof title, "%s = %.6g%s", name, time, note);
    draw_text(p->file, p->left + p->width / 2, p->top - 10, TITLE, title);
}

/* Large frames are thinned evenly, so that the figure still opens. */
static size_t step_through(const stored_frame *frame) {
    return 1 + frame->point_count / MOST_DOTS;
}

/* In SVG's paths, M moves to the point and L draws a line to it. */
static void put_path_step(const panel *p, const group_view *view, const stored_frame *frame,
                          char command, size_t point) {
    fprintf(p->file, "%c%.1f %.1f", command, x_of(p, position(view, frame, point, 0)),
            y_of(p, position(view, frame, point, 1)));
}

static void draw_cloud(const panel *p, const group_view *view, const stored_frame *frame) {
    for (size_t i = 0; i < frame->point_count; i += step_through(frame))
        draw_dot(p, position(view, frame, i, 0), position(view, frame, i, 1), 1.2, BLUE);
    fputs("<path fill=\"none\" stroke=\"" VERMILION
          "\" stroke-width=\"1.5\" stroke-linecap=\"round\" d=\"M0 0",
          p->file);
    for (size_t i = 0; i < frame->edge_count; i++)
        if (frame->edges[i].cycle == 0) {
            put_path_step(p, view, frame, 'M', frame->edges[i].ends[0]);
            put_path_step(p, view, frame, 'L', frame->edges[i].ends[1]);
        }
    fputs("\"/>\n", p->file);
    draw_axes(p, axis_name(view, 0), axis_name(view, 1));
}

static void draw_diagram(const panel *p, const stored_frame *frame) {
    fprintf(p->file, "<path d=\"M%.1f %.1fl%.1f %.1f\" stroke=\"" GREY "\"/>\n", p->left,
            p->top + p->height, p->width, -p->height);
    /* Backwards, so that the longest is on top. */
    for (size_t i = frame->bar_count; i-- > 0;)
        draw_dot(p, frame->bars[i].birth, frame->bars[i].death, 3, i == 0 ? VERMILION : BLUE);
    draw_axes(p, "birth", "death");
}

bool write_frames_figure(FILE *file, const void *content) {
    const group_view *view = ((const report_data *)content)->lead;
    const size_t rows = view->results.curves.rows,
                 count = rows < STRIP_FRAMES ? rows : STRIP_FRAMES;
    begin_figure(file, (double)count * STRIP_CELL + 10, 470);
    panel cloud = square_panel(file, view->extents[0], view->extents[1], 0, 30, STRIP_PANEL);
    for (size_t i = 0; i < count; i++) {
        const size_t number = count > 1 ? i * (rows - 1) / (count - 1) : 0;
        cloud.left = 65 + (double)i * STRIP_CELL;
        const panel diagram = {.file = file,
                               .left = cloud.left,
                               .top = 245,
                               .width = STRIP_PANEL,
                               .height = STRIP_PANEL,
                               .x = padded(view->deaths),
                               .y = padded(view->deaths)};
        stored_frame frame;
        if (!load_view_frame(view, number, &frame))
            return false;
        draw_cloud(&cloud, view, &frame);
        draw_title(&cloud, view, number);
        draw_diagram(&diagram, &frame);
        free(frame.points);
    }
    draw_text(file, (double)count * STRIP_CELL / 2, 460, CENTRED,
              "Red: the longest bar, and its cycle.");
    draw_group_name(file, view);
    end_figure(file);
    return true;
}

static void draw_field(FILE *file, const group_view *view, const stored_frame *frame) {
    range x = EMPTY_RANGE, y = EMPTY_RANGE, field = {0, 0};
    for (size_t i = 0; i < frame->point_count; i++) {
        include(&x, position(view, frame, i, 0));
        include(&y, position(view, frame, i, 1));
        include(&field, field_at(view, frame, i));
    }
    const panel p = square_panel(file, x, y, 70, 35, 330);
    begin_figure(file, 490, 410);
    for (size_t i = 0; i < frame->point_count; i += step_through(frame))
        if (field_at(view, frame, i) <= 0)
            draw_dot(&p, position(view, frame, i, 0), position(view, frame, i, 1), 1.8, "#c4c8ce");
    for (size_t i = 0; i < frame->point_count; i += step_through(frame))
        if (field_at(view, frame, i) > 0)
            draw_dot(&p, position(view, frame, i, 0), position(view, frame, i, 1), 3.5,
                     heat(field_at(view, frame, i) / field.high).text);
    draw_axes(&p, axis_name(view, 0), axis_name(view, 1));
    draw_title(&p, view, view->strongest);
    draw_colour_bar(file, 420, 35, 330, field);
    const char *kind = json_string_value(
        json_object_get(json_object_get(view->results.record, "settings"), "field"));
    draw_text(file, 456, 200, UPRIGHT_LABEL,
              kind && strcmp(kind, "geom") == 0 ? "share of geom"
                                                : "change in cycle entropy (grey: none)");
    draw_group_name(file, view);
    end_figure(file);
}

bool write_field_figure(FILE *file, const void *content) {
    const group_view *view = ((const report_data *)content)->lead;
    stored_frame frame;
    if (!load_view_frame(view, view->strongest, &frame))
        return false;
    draw_field(file, view, &frame);
    free(frame.points);
    return true;
}
