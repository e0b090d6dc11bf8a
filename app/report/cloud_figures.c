#include "app/report/figures.h"

#include <math.h>
#include <string.h>

#include "app/report/svg.h"

enum { STRIP_FRAMES = 5, STRIP_CELL = 230, STRIP_PANEL = 155, MOST_DOTS = 20000 };

static const size_t FIRST_AXES[2] = {0, 1};

/* Large frames are thinned evenly, so that the figure still opens. */
static size_t step_through(const shown_frame *frame) {
    return 1 + frame->stored.point_count / MOST_DOTS;
}

static void draw_point(const panel *p, const group_view *view, const shown_frame *frame,
                       size_t point, double radius, const char *fill) {
    draw_dot(p, position(view, frame, point, 0), position(view, frame, point, 1), radius, fill);
}

static void draw_box(const panel *p, const shown_frame *frame) {
    segment outline[MOST_CELL_SEGMENTS];
    draw_outline(p, outline, cell_segments(&frame->cell, FIRST_AXES, outline));
}

/* By the frame's count of the bar's dimension. Of its clusters, one has no bar. */
static bool may_stand_out(const group_view *view, size_t number, const stored_bar *bar) {
    const stored_table *curves = &view->results.curves;
    if (bar->dimension == 0)
        return number_named(curves, number, "clusters") >= 1.5;
    return number_named(curves, number, bar->dimension == 1 ? "loops" : "cavities") >= 0.5;
}

/* An event's own, or else the longest. None, if it is only noise there: then the number of bars. */
static size_t marked_cycle(const group_view *view, size_t number, const stored_frame *frame) {
    size_t marked = frame->bar_count;
    for (size_t cycle = 0; cycle < frame->bar_count; cycle++) {
        if (!may_stand_out(view, number, &frame->bars[cycle]))
            continue;
        if (is_track_of_event(view, frame->bars[cycle].track))
            return cycle;
        if (marked == frame->bar_count)
            marked = cycle;
    }
    return marked;
}

static void draw_cloud(const panel *p, const group_view *view, const shown_frame *frame,
                       size_t cycle) {
    draw_box(p, frame);
    for (size_t i = 0; i < frame->stored.point_count; i += step_through(frame))
        draw_point(p, view, frame, i, 1.2, BLUE);
    begin_loop(p, VERMILION);
    for (size_t i = 0; i < frame->stored.edge_count; i++) {
        segment pieces[2];
        if (frame->stored.edges[i].cycle == cycle)
            put_segments(p, pieces,
                         edge_segments(view, frame, &frame->stored.edges[i], FIRST_AXES, pieces));
    }
    end_path(p);
    draw_axes(p, axis_name(view, 0), axis_name(view, 1));
}

static void draw_diagram(const panel *p, const stored_frame *frame, size_t cycle) {
    fprintf(p->file, "<path d=\"M%.1f %.1fl%.1f %.1f\" stroke=\"" GREY "\"/>\n", p->left,
            p->top + p->height, p->width, -p->height);
    for (size_t i = 0; i < frame->bar_count; i++)
        if (i != cycle)
            draw_dot(p, frame->bars[i].birth, frame->bars[i].death, 3, BLUE);
    if (cycle < frame->bar_count)
        draw_dot(p, frame->bars[cycle].birth, frame->bars[cycle].death, 3, VERMILION);
    draw_axes(p, "birth", "death");
}

bool write_frames_figure(FILE *file, const void *content) {
    const group_view *view = ((const report_data *)content)->lead;
    const size_t rows = view->results.curves.rows,
                 count = rows < STRIP_FRAMES ? rows : STRIP_FRAMES;
    begin_figure(file, (double)count * STRIP_CELL + 10, 490);
    panel cloud = square_panel(file, view->extents[0], view->extents[1], 0, 36, STRIP_PANEL);
    for (size_t i = 0; i < count; i++) {
        const size_t number = count > 1 ? i * (rows - 1) / (count - 1) : 0;
        cloud.left = 65 + (double)i * STRIP_CELL;
        const panel diagram = {.file = file,
                               .left = cloud.left,
                               .top = 250,
                               .width = STRIP_PANEL,
                               .height = STRIP_PANEL,
                               .x = padded(view->deaths),
                               .y = padded(view->deaths)};
        shown_frame frame;
        if (!load_view_frame(view, number, &frame))
            return false;
        const size_t cycle = marked_cycle(view, number, &frame.stored);
        draw_cloud(&cloud, view, &frame, cycle);
        draw_frame_title(&cloud, view, number, "");
        draw_diagram(&diagram, &frame.stored, cycle);
        free_shown(&frame);
    }
    draw_paragraph(
        file, 20, 462, (double)count * STRIP_CELL - 20, LEFT_ALIGNED,
        "Red, where any stands out from noise: an event's own bar and cycle, or else the longest.");
    draw_group_name(file, view);
    end_figure(file);
    return true;
}

static void draw_field_caption(FILE *file, const group_view *view, bool is_of_geom) {
    char caption[400];
    snprintf(caption, sizeof caption, "%s %s %s",
             view->results.events.rows > 0 ? "In a frame of the leading event."
                                           : "In the frame where its sum is largest.",
             is_of_geom ? "It shows which points have moved against the others since the reference."
                        : "It marks every cycle whose entropy differs from the reference's, those "
                          "of noise too.",
             view->results.events.rows > 0 ? "For where the change lies, see event.svg."
                                           : "There is no event, so it may all be noise.");
    draw_paragraph(file, 20, 422, 455, LEFT_ALIGNED, caption);
}

static void draw_field(FILE *file, const group_view *view, const shown_frame *frame) {
    const size_t count = frame->stored.point_count;
    range extents[2] = {EMPTY_RANGE, EMPTY_RANGE}, field = {0, 0};
    for (size_t axis = 0; axis < 2; axis++)
        include_corners(&extents[axis], &frame->cell, axis);
    for (size_t i = 0; i < count; i++) {
        include(&extents[0], position(view, frame, i, 0));
        include(&extents[1], position(view, frame, i, 1));
        include(&field, field_at(view, frame, i));
    }
    const panel p = square_panel(file, extents[0], extents[1], 70, 35, 330);
    begin_figure(file, 490, 465);
    draw_box(&p, frame);
    for (size_t i = 0; i < count; i += step_through(frame))
        if (field_at(view, frame, i) <= 0)
            draw_point(&p, view, frame, i, 1.8, PALE);
    for (size_t i = 0; i < count; i += step_through(frame))
        if (field_at(view, frame, i) > 0)
            draw_point(&p, view, frame, i, 3.5, heat(field_at(view, frame, i) / field.high).text);
    draw_axes(&p, axis_name(view, 0), axis_name(view, 1));
    draw_frame_title(&p, view, view->field_frame, "The paper's field: ");
    draw_colour_bar(file, 420, 35, 330, field);
    const char *kind = json_string_value(setting_of(view, "field"));
    const bool is_of_geom = kind && strcmp(kind, "geom") == 0;
    draw_text(file, 456, 200, UPRIGHT_LABEL,
              is_of_geom ? "share of geom" : "change in cycle entropy (grey: none)");
    draw_field_caption(file, view, is_of_geom);
    draw_group_name(file, view);
    end_figure(file);
}

bool write_field_figure(FILE *file, const void *content) {
    const group_view *view = ((const report_data *)content)->lead;
    shown_frame frame;
    if (!load_view_frame(view, view->field_frame, &frame))
        return false;
    draw_field(file, view, &frame);
    free_shown(&frame);
    return true;
}
