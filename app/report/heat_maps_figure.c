#include "app/report/figures.h"

#include <math.h>

#include "app/report/svg.h"

static const char *const MAPPED[] = {"he_sym", "he_v", "he_e", "pe", "topo", "geom"};
enum { COLUMNS = 3, CELL_WIDTH = 470, ROW_HEIGHT = 16, MOST_CELLS = 120 };

/* Each cell shows the frame nearest in tau. */
static void draw_row(const panel *p, const stored_table *curves, size_t column, double top,
                     range values) {
    const size_t cells = curves->rows < MOST_CELLS ? curves->rows : MOST_CELLS;
    for (size_t cell = 0, row = 0; cell < cells; cell++) {
        const double tau = cells > 1 ? (double)cell / (double)(cells - 1) : 0;
        while (row + 1 < curves->rows && number_at(curves, row + 1, CURVE_TAU) - tau <
                                             tau - number_at(curves, row, CURVE_TAU))
            row++;
        const double share =
            (number_at(curves, row, column) - values.low) / (values.high - values.low);
        draw_cell(p->file, p->left + p->width * (double)cell / (double)cells, top,
                  p->width / (double)cells, ROW_HEIGHT - 1.4, heat(share));
    }
}

bool write_heat_maps_figure(FILE *file, const void *content) {
    const report_data *report = content;
    const size_t groups = report->folder.group_count;
    const double height = ROW_HEIGHT * (double)groups, cell_height = height + 75;
    begin_figure(file, COLUMNS * CELL_WIDTH, 2 * cell_height);
    for (size_t i = 0; i < sizeof MAPPED / sizeof *MAPPED; i++) {
        const size_t column = column_named(&report->views[0].results.curves, MAPPED[i]);
        const size_t across = i % COLUMNS, down = i / COLUMNS;
        const range values = range_over_groups(report, column);
        const panel p = {.file = file,
                         .left = 175.0 + CELL_WIDTH * (double)across,
                         .top = 28 + cell_height * (double)down,
                         .width = 220,
                         .height = height,
                         .x = {0, 1},
                         .y = {0, 1}};
        for (size_t g = 0; g < groups; g++) {
            draw_row(&p, &report->views[g].results.curves, column, p.top + ROW_HEIGHT * (double)g,
                     values);
            draw_text(file, p.left - 5, p.top + ROW_HEIGHT * (double)g + 11, RIGHT_ALIGNED,
                      report->views[g].results.name);
        }
        draw_text(file, p.left + p.width / 2, p.top - 10, TITLE, MAPPED[i]);
        draw_x_axis(&p, "tau");
        draw_colour_bar(file, p.left + p.width + 10, p.top, height, values);
    }
    end_figure(file);
    return true;
}

bool write_pairs_figure(FILE *file, const void *content) {
    const group_view *view = ((const report_data *)content)->lead;
    const stored_results *results = &view->results;
    const size_t cells = results->paired < MOST_CELLS ? results->paired : MOST_CELLS;
    const range frames = {-0.5, (double)results->curves.rows - 0.5};
    const panel p = {
        .file = file, .left = 70, .top = 35, .width = 330, .height = 330, .x = frames, .y = frames};
    const double side = p.width / (double)cells;
    range values = {0, 0};
    for (size_t i = 0; i < results->paired * results->paired; i++)
        include(&values, results->pairs[i]);
    begin_figure(file, 490, 410);
    for (size_t i = 0; i < cells; i++)
        for (size_t j = 0; j < cells; j++) {
            const size_t row = i * results->paired / cells, column = j * results->paired / cells;
            const double value = results->pairs[row * results->paired + column];
            draw_cell(file, p.left + side * (double)j, p.top + p.height - side * (double)(i + 1),
                      side, side, heat(value / values.high));
        }
    draw_axes(&p, "frame number", "frame number");
    draw_colour_bar(file, 420, 35, 330, values);
    draw_text(file, p.left + p.width / 2, p.top - 10, TITLE, "TpOT between frames");
    draw_group_name(file, view);
    end_figure(file);
    return true;
}
