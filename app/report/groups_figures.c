/* All the groups of a run in one picture. Where they outnumber the colours, those that changed most
 * have one each, and the rest are pale. */
#include <math.h>
#include <string.h>

#include "app/report/figures.h"
#include "app/report/time_panel.h"

enum { KEY_WIDTH = 190, MOST_DOTS = 10000, SIDE = 330 };
enum { COLUMNS = 3, MOST_CURVES = 9, CELL_WIDTH = 320, CELL_HEIGHT = 215 };

/* The groups that have a colour, in the order of the colours. */
typedef struct colouring {
    const group_view *groups[COLOURS];
    size_t count;
} colouring;

static bool is_coloured(const colouring *c, const group_view *view) {
    for (size_t i = 0; i < c->count; i++)
        if (c->groups[i] == view)
            return true;
    return false;
}

/* The last colour is grey, and too like the pale of the rest. */
static colouring choose_colours(const report_data *report) {
    const size_t groups = report->folder.group_count;
    colouring c = {0};
    for (; groups <= COLOURS && c.count < groups; c.count++)
        c.groups[c.count] = &report->views[c.count];
    for (; groups > COLOURS && c.count < COLOURS - 1; c.count++) {
        const group_view *next = NULL;
        for (const group_view *view = report->views; view < report->views + groups; view++)
            if (!is_coloured(&c, view) && (!next || has_changed_more(view, next)))
                next = view;
        if (!next || (next->results.events.rows == 0 && report->lead->results.events.rows > 0))
            break;
        c.groups[c.count] = next;
    }
    return c;
}

static void draw_keys(FILE *file, const report_data *report, const colouring *c) {
    for (size_t i = 0; i < c->count; i++)
        draw_key(file, KEY_WIDTH - 10, 35, i, shortened(c->groups[i]->results.name, 26).text);
    if (c->count == report->folder.group_count)
        return;
    char rest[64];
    snprintf(rest, sizeof rest, "%zu other groups", report->folder.group_count - c->count);
    draw_cell(file, KEY_WIDTH - 20, 35 + 16 * (double)c->count, 10, 10, (colour){PALE});
    draw_text(file, KEY_WIDTH - 25, 44 + 16 * (double)c->count, RIGHT_ALIGNED, rest);
}

/* The turns go through the pale groups first, so that the others lie on top. NULL for an empty
 * turn. */
static const group_view *group_in_turn(const report_data *report, const colouring *c, size_t turn,
                                       colour *ink) {
    const size_t groups = report->folder.group_count;
    *ink = turn < groups ? (colour){PALE} : group_colour(turn - groups);
    if (turn >= groups)
        return c->groups[turn - groups];
    return is_coloured(c, &report->views[turn]) ? NULL : &report->views[turn];
}

/* Grows the extents to hold every group's first or last frame, along the leading group's axes.
 * With a panel it draws them too. */
static bool visit_ends(const report_data *report, const colouring *c, bool last, const panel *p,
                       range extents[2]) {
    static const size_t axes[2] = {0, 1};
    for (size_t turn = 0; turn < report->folder.group_count + c->count; turn++) {
        colour ink;
        const group_view *view = group_in_turn(report, c, turn, &ink);
        shown_frame frame;
        if (!view)
            continue;
        if (!load_view_frame(view, last ? view->results.curves.rows - 1 : 0, &frame))
            return false;
        const size_t step = 1 + frame.stored.point_count * report->folder.group_count / MOST_DOTS;
        for (size_t i = 0; i < frame.stored.point_count; i += step) {
            const double x = position(report->lead, &frame, i, 0);
            const double y = position(report->lead, &frame, i, 1);
            include(&extents[0], x);
            include(&extents[1], y);
            if (p)
                draw_dot(p, x, y, 1.3, ink.text);
        }
        segment outline[MOST_CELL_SEGMENTS];
        for (size_t axis = 0; axis < 2; axis++)
            include_corners(&extents[axis], &frame.cell, axis);
        if (p && view == report->lead)
            draw_outline(p, outline, cell_segments(&frame.cell, axes, outline));
        free_shown(&frame);
    }
    return true;
}

bool write_group_clouds_figure(FILE *file, const void *content) {
    const report_data *report = content;
    const colouring c = choose_colours(report);
    range extents[2] = {EMPTY_RANGE, EMPTY_RANGE};
    bool ok =
        visit_ends(report, &c, false, NULL, extents) && visit_ends(report, &c, true, NULL, extents);
    begin_figure(file, KEY_WIDTH + 2 * (SIDE + 80), SIDE + 100);
    draw_keys(file, report, &c);
    for (int place = 0; ok && place < 2; place++) {
        const bool last = place == 1;
        const panel p = square_panel(file, extents[0], extents[1],
                                     KEY_WIDTH + 60 + place * (SIDE + 80), 35, SIDE);
        ok = visit_ends(report, &c, last, &p, extents);
        draw_axes(&p, axis_name(report->lead, 0), axis_name(report->lead, 1));
        draw_text(file, p.left + p.width / 2, p.top - 10, TITLE,
                  last ? "last frame" : "first frame");
    }
    end_figure(file);
    return ok;
}

/* The paper's six, and then a row of those that the events rest on. */
static size_t choose_curves(const colouring *c, const char **names) {
    static const char *const usual[] = {"geom", "topo", "hyper", "pe", "he_v", "he_e"};
    size_t count = sizeof usual / sizeof *usual;
    memcpy(names, usual, sizeof usual);
    for (size_t i = 0; i < c->count; i++)
        count = add_evidence(&c->groups[i]->results, names, count, MOST_CURVES);
    return count;
}

static void draw_lines(const panel *p, const report_data *report, const colouring *c,
                       size_t column) {
    for (size_t turn = 0; turn < report->folder.group_count + c->count; turn++) {
        colour ink;
        const group_view *view = group_in_turn(report, c, turn, &ink);
        if (!view)
            continue;
        fprintf(p->file, "<polyline fill=\"none\" stroke=\"%s\" stroke-width=\"1.3\" points=\"",
                ink.text);
        for (size_t row = 0; row < view->results.curves.rows; row++)
            put_vertex(p, &view->results.curves, row, column);
        fputs("\"/>\n", p->file);
    }
}

bool write_group_curves_figure(FILE *file, const void *content) {
    const report_data *report = content;
    const colouring c = choose_colours(report);
    const char *names[MOST_CURVES];
    const size_t count = choose_curves(&c, names), rows = (count + COLUMNS - 1) / COLUMNS;
    begin_figure(file, KEY_WIDTH + COLUMNS * CELL_WIDTH, (double)rows * CELL_HEIGHT + 10);
    draw_keys(file, report, &c);
    for (size_t i = 0; i < count; i++) {
        const size_t column = column_named(&report->lead->results.curves, names[i]);
        const size_t across = i % COLUMNS, down = i / COLUMNS;
        const panel p = {.file = file,
                         .left = KEY_WIDTH + 65.0 + CELL_WIDTH * (double)across,
                         .top = 20.0 + CELL_HEIGHT * (double)down,
                         .width = 240,
                         .height = 150,
                         .x = padded(range_over_groups(report, TIME_COLUMN)),
                         .y = padded(range_over_groups(report, column)),
                         .dated = is_dated(report->lead)};
        draw_lines(&p, report, &c, column);
        draw_axes(&p, time_name(report->lead), names[i]);
    }
    end_figure(file);
    return true;
}
