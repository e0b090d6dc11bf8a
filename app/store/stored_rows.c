#include "app/store/stored_rows.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool starts_with(const table_row *header, const char *names) {
    for (size_t i = 0; *names; i++) {
        const size_t length = strcspn(names, ",");
        if (i == header->count || strlen(header->cells[i]) != length ||
            strncmp(header->cells[i], names, length) != 0)
            return false;
        names += length + (names[length] == ',');
    }
    return true;
}

static void start_block(stored_rows *rows) {
    text_grid *grid = &rows->grid;
    rows->row = grid->row_count > 0 ? grid->rows : NULL;
    for (size_t i = 0; rows->grouped && i < grid->row_count; i++)
        if (grid->rows[i].count > 0) {
            grid->rows[i].cells++;
            grid->rows[i].count--;
        }
}

bool open_rows(const char *folder, const char *file, const char *names, bool grouped, bool whole,
               stored_rows *rows, topotip_error *error) {
    *rows = (stored_rows){.path = join_path(folder, file),
                          .text.source = &rows->source,
                          .grid.separator = ',',
                          .grouped = grouped};
    if (!open_bytes(rows->path.text, &rows->source, error) ||
        !(whole ? read_whole_grid : read_grid)(&rows->text, &rows->grid, error))
        return false;
    start_block(rows);
    rows->columns = rows->row ? rows->row->count : 0;
    return (rows->row && starts_with(rows->row, names)) ||
           FILE_ERROR(error, "%s does not begin with the columns %s", rows->path.text, names);
}

void close_rows(stored_rows *rows) {
    close_bytes(&rows->source);
    free(rows->text.held.data);
    free_grid(&rows->grid);
}

static bool reject_row(const stored_rows *rows, topotip_error *error) {
    return FILE_ERROR(error, "%s, line %zu: is not as topotip wrote it", rows->path.text,
                      rows->row->line);
}

bool next_row(stored_rows *rows, topotip_error *error) {
    if (++rows->row == rows->grid.rows + rows->grid.row_count) {
        rows->row = NULL;
        if (rows->text.exhausted)
            return true;
        if (!read_grid(&rows->text, &rows->grid, error))
            return false;
        start_block(rows);
    }
    return !rows->row || rows->row->count == rows->columns || reject_row(rows, error);
}

double number_in(const table_row *row, size_t column) {
    const char *cell = cell_of(row, column);
    char *end;
    const double value = strtod(cell, &end);
    return *cell && !*end && isfinite(value) ? value : NAN;
}

bool take_numbers(const stored_rows *rows, size_t first, size_t count, double *numbers,
                  topotip_error *error) {
    for (size_t i = 0; i < count; i++)
        if (isnan(numbers[i] = number_in(rows->row, first + i)))
            return reject_row(rows, error);
    return true;
}
