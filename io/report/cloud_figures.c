#include "io/report/figures.h"

#include <math.h>
#include <string.h>

#include "io/dates.h"
#include "io/report/svg.h"

enum { STRIP_FRAMES = 5, STRIP_CELL = 230, STRIP_PANEL = 155 };

/* Square, with one scale on both axes. */
static panel cloud_panel(FILE *file, const scene *s, row_range rows, double left, double top,
                         double side) {
    range x = EMPTY_RANGE, y = EMPTY_RANGE;
    for (size_t row = rows.start; row < rows.end; row++) {
        include(&x, position(s, row, 0));
        include(&y, position(s, row, 1));
    }
    const double reach = fmax(x.high - x.low, y.high - y.low) / 2, across = (x.low + x.high) / 2,
                 up = (y.low + y.high) / 2;
    return (panel){file,
                   left,
                   top,
                   side,
                   side,
                   padded((range){across - reach, across + reach}),
                   padded((range){up - reach, up + reach}),
                   false};
}

static void draw_title(const panel *p, const scene *s, size_t frame) {
    const stored_table *curves = &s->results.curves;
    const double time = number_at(curves, frame, TIME_COLUMN);
    const char *note = number_at(curves, frame, CURVE_OBSERVED) == 0 ? " (reconstructed)" : "";
    /* A long name is left out, since cutting it could split a character. */
    const char *name = strlen(time_name(s)) <= 16 ? time_name(s) : "time";
    char title[96];
    if (column_named(curves, "date") < curves->columns)
        snprintf(title, sizeof title, "%s%s", format_date(time).text, note);
    else
        snprintf(title, sizeof title, "%s = %.6g%s", name, time, note);
    draw_text(p->file, p->left + p->width / 2, p->top - 10, TITLE, title);
}

static void draw_longest_loop(const panel *p, const scene *s, size_t frame) {
    const stored_results *r = &s->results;
    fputs("<path fill=\"none\" stroke=\"" VERMILION
          "\" stroke-width=\"1.5\" stroke-linecap=\"round\" d=\"M0 0",
          p->file);
    for (size_t edge = r->frames[frame].edges.start; edge < r->frames[frame].edges.end; edge++)
        for (size_t end = EDGE_FROM; end <= EDGE_TO && number_at(&r->edges, edge, EDGE_CYCLE) == 0;
             end++) {
            const size_t row = find_point(r, frame, number_at(&r->edges, edge, end));
            fprintf(p->file, "%c%.1f %.1f", end == EDGE_FROM ? 'M' : 'L',
                    x_of(p, position(s, row, 0)), y_of(p, position(s, row, 1)));
        }
    fputs("\"/>\n", p->file);
}

static void draw_diagram(const panel *p, const stored_table *bars, row_range rows) {
    fprintf(p->file, "<path d=\"M%.1f %.1fl%.1f %.1f\" stroke=\"" GREY "\"/>\n", p->left,
            p->top + p->height, p->width, -p->height);
    for (size_t row = rows.end; row-- > rows.start;)
        draw_dot(p, number_at(bars, row, BAR_BIRTH), number_at(bars, row, BAR_DEATH), 3,
                 row == rows.start ? VERMILION : BLUE);
    draw_axes(p, "birth", "death");
}

bool write_frames_figure(FILE *file, const void *content) {
    const scene *s = ((const album *)content)->lead;
    const stored_results *r = &s->results;
    const size_t count = r->curves.rows < STRIP_FRAMES ? r->curves.rows : STRIP_FRAMES;
    range radii = {0, 0};
    for (size_t row = 0; row < r->bars.rows; row++)
        include(&radii, number_at(&r->bars, row, BAR_DEATH));
    begin_figure(file, (double)count * STRIP_CELL + 10, 470);
    panel cloud = cloud_panel(file, s, (row_range){0, r->points.rows}, 0, 30, STRIP_PANEL);
    for (size_t i = 0; i < count; i++) {
        const size_t frame = count > 1 ? i * (r->curves.rows - 1) / (count - 1) : 0;
        cloud.left = 65 + (double)i * STRIP_CELL;
        for (size_t row = r->frames[frame].points.start; row < r->frames[frame].points.end; row++)
            draw_dot(&cloud, position(s, row, 0), position(s, row, 1), 1.2, BLUE);
        draw_longest_loop(&cloud, s, frame);
        draw_axes(&cloud, axis_name(s, 0), axis_name(s, 1));
        draw_title(&cloud, s, frame);
        const panel diagram = {file,        cloud.left,    245,           STRIP_PANEL,
                               STRIP_PANEL, padded(radii), padded(radii), false};
        draw_diagram(&diagram, &r->bars, r->frames[frame].bars);
    }
    draw_text(file, (double)count * STRIP_CELL / 2, 460, CENTRED,
              "Red: the most persistent loop, and its bar.");
    draw_group_name(file, s);
    end_figure(file);
    return true;
}

static double field_of(const scene *s, size_t row) {
    return number_at(&s->results.points, row, s->results.field_column);
}

static size_t strongest_frame(const scene *s) {
    size_t strongest = 0;
    double most = 0;
    for (size_t frame = 0; frame < s->results.curves.rows; frame++) {
        double sum = 0;
        for (size_t row = s->results.frames[frame].points.start;
             row < s->results.frames[frame].points.end; row++)
            sum += field_of(s, row);
        strongest = sum > most ? frame : strongest;
        most = fmax(sum, most);
    }
    return strongest;
}

bool write_field_figure(FILE *file, const void *content) {
    const scene *s = ((const album *)content)->lead;
    const size_t frame = strongest_frame(s);
    const row_range rows = s->results.frames[frame].points;
    const panel p = cloud_panel(file, s, rows, 70, 35, 330);
    double highest = 0;
    begin_figure(file, 490, 410);
    for (size_t row = rows.start; row < rows.end; row++) {
        highest = fmax(highest, field_of(s, row));
        if (field_of(s, row) <= 0)
            draw_dot(&p, position(s, row, 0), position(s, row, 1), 1.8, "#c4c8ce");
    }
    for (size_t row = rows.start; row < rows.end; row++)
        if (field_of(s, row) > 0)
            draw_dot(&p, position(s, row, 0), position(s, row, 1), 3.5,
                     heat(field_of(s, row) / highest).text);
    draw_axes(&p, axis_name(s, 0), axis_name(s, 1));
    draw_title(&p, s, frame);
    draw_colour_bar(file, 420, 35, 330, (range){0, highest});
    draw_text(file, 456, 200, UPRIGHT_LABEL, "change in cycle entropy (grey: none)");
    draw_group_name(file, s);
    end_figure(file);
    return true;
}
