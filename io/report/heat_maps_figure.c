#include "io/report/figures.h"

#include <math.h>

#include "io/report/svg.h"

static const char *const MAPPED[] = {"he_sym", "he_v", "he_e", "pe", "topo", "geom"};
enum { COLUMNS = 3, CELL_WIDTH = 400, ROW_HEIGHT = 16, MOST_CELLS = 120 };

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
        fprintf(p->file, "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/>\n",
                p->left + p->width * (double)cell / (double)cells, top,
                p->width / (double)cells + 0.4, ROW_HEIGHT - 1, heat(share).text);
    }
}

bool write_heat_maps_figure(FILE *file, const void *content) {
    const album *a = content;
    const size_t groups = a->folder.group_count;
    const double height = ROW_HEIGHT * (double)groups, cell_height = height + 75;
    begin_figure(file, COLUMNS * CELL_WIDTH, 2 * cell_height);
    for (size_t i = 0; i < sizeof MAPPED / sizeof *MAPPED; i++) {
        const size_t column = column_named(&a->scenes[0].results.curves, MAPPED[i]),
                     across = i % COLUMNS, down = i / COLUMNS;
        range values = EMPTY_RANGE;
        for (size_t g = 0; g < groups; g++)
            for (size_t row = 0; row < a->scenes[g].results.curves.rows; row++)
                include(&values, number_at(&a->scenes[g].results.curves, row, column));
        const panel p = {file,
                         105.0 + CELL_WIDTH * (double)across,
                         28 + cell_height * (double)down,
                         220,
                         height,
                         {0, 1},
                         {0, 1},
                         false};
        for (size_t g = 0; g < groups; g++) {
            draw_row(&p, &a->scenes[g].results.curves, column, p.top + ROW_HEIGHT * (double)g,
                     values);
            draw_text(file, p.left - 5, p.top + ROW_HEIGHT * (double)g + 11, RIGHT_ALIGNED,
                      a->scenes[g].results.name);
        }
        draw_text(file, p.left + p.width / 2, p.top - 10, TITLE, MAPPED[i]);
        draw_x_axis(&p, "tau");
        draw_colour_bar(file, p.left + p.width + 10, p.top, height, values);
    }
    end_figure(file);
    return true;
}
