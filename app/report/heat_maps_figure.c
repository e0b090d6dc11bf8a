#include "app/report/figures.h"

#include <math.h>

#include "app/report/time_panel.h"

static const char *const MAPPED[] = {"he_sym", "he_v", "he_e", "pe", "topo", "geom"};
enum { COLUMNS = 3, CELL_WIDTH = 470, ROW_HEIGHT = 16, MOST_CELLS = 120 };

static size_t count_cells(size_t frames) {
    return frames < MOST_CELLS ? frames : MOST_CELLS;
}

/* The cells show evenly spaced frames. */
static size_t frame_of_cell(size_t cell, size_t cells, size_t frames) {
    return cells > 1 ? cell * (frames - 1) / (cells - 1) : 0;
}

/* A cell reaches halfway to its neighbours, and one at an end as far on its other side. */
static range times_of_cell(const stored_results *results, size_t cell, size_t cells) {
    const size_t frames = results->curves.rows;
    const double time = time_at(results, frame_of_cell(cell, cells, frames));
    if (cells == 1)
        return (range){time - 0.5, time + 0.5};
    const size_t left = cell > 0 ? cell - 1 : 1, right = cell + 1 < cells ? cell + 1 : cell - 1;
    return (range){time - fabs(time - time_at(results, frame_of_cell(left, cells, frames))) / 2,
                   time + fabs(time - time_at(results, frame_of_cell(right, cells, frames))) / 2};
}

static void include_cells(range *times, const stored_results *results, size_t cells) {
    include(times, times_of_cell(results, 0, cells).low);
    include(times, times_of_cell(results, cells - 1, cells).high);
}

static colour heat_within(double value, range values) {
    return heat((value - values.low) / (values.high - values.low));
}

/* With a mark at each of the group's events. */
static void draw_row(const panel *p, const stored_results *results, size_t column, double top,
                     range values) {
    const size_t frames = results->curves.rows, cells = count_cells(frames);
    for (size_t cell = 0; cell < cells; cell++) {
        const range times = times_of_cell(results, cell, cells);
        const double value =
            number_at(&results->curves, frame_of_cell(cell, cells, frames), column);
        draw_cell(p->file, x_of(p, times.low), top, x_of(p, times.high) - x_of(p, times.low),
                  ROW_HEIGHT - 1.4, heat_within(value, values));
    }
    for (size_t row = 0; row < results->events.rows; row++)
        fprintf(p->file,
                "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3\" fill=\"white\" stroke=\"black\"/>\n",
                x_of(p, number_at(&results->events, row, EVENT_TIME)), top + 7.5);
}

bool write_heat_maps_figure(FILE *file, const void *content) {
    const report_data *report = content;
    const size_t groups = report->folder.group_count;
    const double height = ROW_HEIGHT * (double)groups, cell_height = height + 75;
    range times = EMPTY_RANGE;
    for (const stored_results *r = report->folder.groups; r < report->folder.groups + groups; r++)
        include_cells(&times, r, count_cells(r->curves.rows));
    begin_figure(file, COLUMNS * CELL_WIDTH + 15, 2 * cell_height + 15);
    for (size_t i = 0; i < sizeof MAPPED / sizeof *MAPPED; i++) {
        const size_t column = column_named(&report->views[0].results.curves, MAPPED[i]);
        const size_t across = i % COLUMNS, down = i / COLUMNS;
        const range values = range_over_groups(report, column);
        const panel p = {.file = file,
                         .left = 175.0 + CELL_WIDTH * (double)across,
                         .top = 28 + cell_height * (double)down,
                         .width = 220,
                         .height = height,
                         .x = times,
                         .y = {0, 1},
                         .dated = is_dated(report->lead)};
        for (size_t g = 0; g < groups; g++) {
            draw_row(&p, &report->views[g].results, column, p.top + ROW_HEIGHT * (double)g, values);
            draw_text(file, p.left - 5, p.top + ROW_HEIGHT * (double)g + 11, RIGHT_ALIGNED,
                      shortened(report->views[g].results.name, 28).text);
        }
        draw_text(file, p.left + p.width / 2, p.top - 10, TITLE, MAPPED[i]);
        draw_x_axis(&p, time_name(report->lead));
        draw_colour_bar(file, p.left + p.width + 10, p.top, height, values);
    }
    if (report->lead->results.events.rows > 0)
        draw_text(file, 175, 2 * cell_height + 6, LEFT_ALIGNED, "A circle is an event.");
    end_figure(file);
    return true;
}

bool write_pairs_figure(FILE *file, const void *content) {
    const group_view *view = ((const report_data *)content)->lead;
    const stored_results *results = &view->results;
    const size_t cells = count_cells(results->paired);
    range times = EMPTY_RANGE;
    include_cells(&times, results, cells);
    const panel p = {.file = file,
                     .left = is_dated(view) ? 150 : 70,
                     .top = 32 + events_height(view),
                     .width = 330,
                     .height = 330,
                     .x = times,
                     .y = times,
                     .dated = is_dated(view),
                     .dated_upwards = is_dated(view)};
    begin_figure(file, p.left + 420, p.top + 395);
    for (size_t i = 0; i < cells; i++)
        for (size_t j = 0; j < cells; j++) {
            const range up = times_of_cell(results, i, cells),
                        across = times_of_cell(results, j, cells);
            const double value =
                results->pairs[frame_of_cell(i, cells, results->paired) * results->paired +
                               frame_of_cell(j, cells, results->paired)];
            draw_cell(file, x_of(&p, across.low), y_of(&p, up.high),
                      x_of(&p, across.high) - x_of(&p, across.low),
                      y_of(&p, up.low) - y_of(&p, up.high), heat_within(value, view->pair_scale));
        }
    panel top_edge = p; /* so that no event's line hides the map */
    top_edge.height = 0;
    draw_events(&top_edge, view);
    draw_axes(&p, time_name(view), is_dated(view) ? "" : time_name(view));
    draw_colour_bar(file, p.left + 350, p.top, 330, view->pair_scale);
    draw_text(file, p.left + p.width / 2, 22, TITLE, "TpOT between frames");
    draw_text(file, p.left + p.width / 2, p.top + 384, CENTRED,
              "The scale spans the middle 90% of the values between different frames.");
    draw_group_name(file, view);
    end_figure(file);
    return true;
}
