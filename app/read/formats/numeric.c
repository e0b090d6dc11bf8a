#include "app/read/formats/numeric.h"

#include <stdlib.h>

bool open_numeric_rows(const char *path, size_t width, column_request request,
                       const char *time_name, input_series *series, numeric_rows *rows,
                       topotip_error *error) {
    const command_options *options = series->options;
    *rows = (numeric_rows){.series = series, .columns.source = path};
    if (!copy_names(&rows->columns, NULL, width, error))
        return false;
    rows->cells = calloc(width, sizeof *rows->cells);
    if (!rows->cells)
        return OUT_OF_MEMORY(error);
    return choose_array_columns(&rows->columns, request, &rows->roles, error) &&
           collect_columns(series, &rows->columns, &rows->roles, time_name, error) &&
           open_reader(&rows->columns, &rows->roles, options->drop_missing, &rows->reader, error);
}

void close_numeric_rows(numeric_rows *rows) {
    free_names(&rows->columns);
    free(rows->roles.coordinates);
    free(rows->cells);
    free_reader(&rows->reader);
}

void begin_numeric_frame(numeric_rows *rows) {
    rows->frames++;
    rows->row = 0;
}

static void locate(const void *context, const char *column, topotip_error *error) {
    const numeric_rows *rows = context;
    locate_failure(error, "%s, frame %zu, row %zu (both from 0), column \"%s\"",
                   rows->columns.source, rows->frames - 1, rows->row, column);
}

bool collect_numeric_row(numeric_rows *rows, const double *values, array_time time,
                         topotip_error *error) {
    for (size_t k = 0; k < rows->columns.width; k++)
        rows->cells[k] = (table_cell){NUMBER_CELL, "", values[k]};
    const made_cells made = {.cells = rows->cells, .locate = locate, .context = rows};
    const table_row cells = {.made = &made, .count = rows->columns.width};
    input_row row;
    if (!read_row(&rows->reader, &cells, &row, error))
        return false;
    if (rows->roles.time == NO_COLUMN) {
        row.time = time.value;
        row.time_remainder = time.remainder;
    }
    rows->row++;
    return collect_row(rows->series, &row, NULL, error);
}
