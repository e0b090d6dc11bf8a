#include "app/store/stored_rows.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool starts_with(const stored_row *header, const char *names) {
    for (size_t i = 0; *names; i++) {
        const size_t length = strcspn(names, ",");
        if (i == header->count || strlen(header->cells[i]) != length ||
            strncmp(header->cells[i], names, length) != 0)
            return false;
        names += length;
        if (*names == ',')
            names++;
    }
    return true;
}

static void move_to(stored_rows *rows, size_t place) {
    rows->place = place;
    rows->ended = place >= rows->grid.row_count;
    if (rows->ended)
        return;
    const table_row *row = &rows->grid.rows[place];
    rows->row = (stored_row){.cells = row->cells, .count = row->count, .line = row->line};
    if (rows->grouped && row->count > 0) {
        rows->row.group = row->cells[0];
        rows->row.cells++;
        rows->row.count--;
    }
}

/* The readers of text blame the input, but here the results are damaged. Returns false. */
static bool blame_results(topotip_error *error) {
    if (error->status == TOPOTIP_BAD_INPUT || error->status == TOPOTIP_TOO_LARGE) {
        const topotip_error cause = *error;
        return FILE_ERROR(error, "%s", cause.message);
    }
    return false;
}

static bool read_block(stored_rows *rows, bool whole, topotip_error *error) {
    const bool ok = whole ? read_whole_grid(&rows->text, &rows->grid, error)
                          : read_grid(&rows->text, &rows->grid, error);
    if (!ok)
        return blame_results(error);
    move_to(rows, 0);
    return true;
}

bool open_rows(const char *folder, const char *file, const char *names, bool grouped, bool whole,
               stored_rows *rows, topotip_error *error) {
    *rows = (stored_rows){.path = join_path(folder, file),
                          .text.source = &rows->source,
                          .grid.separator = ',',
                          .grouped = grouped};
    if (!open_bytes(rows->path.text, &rows->source, error))
        return blame_results(error);
    if (!read_block(rows, whole, error))
        return false;
    if (rows->ended || !starts_with(&rows->row, names))
        return FILE_ERROR(error, "%s does not begin with the columns %s", rows->path.text, names);
    rows->columns = rows->row.count;
    return true;
}

void close_rows(stored_rows *rows) {
    close_bytes(&rows->source);
    free(rows->text.held.data);
    free_grid(&rows->grid);
}

static bool reject_row(const stored_rows *rows, topotip_error *error) {
    return FILE_ERROR(error, "%s, line %zu: is not as topotip wrote it", rows->path.text,
                      rows->row.line);
}

bool next_row(stored_rows *rows, topotip_error *error) {
    move_to(rows, rows->place + 1);
    if (rows->ended && !rows->text.exhausted && !read_block(rows, false, error))
        return false;
    return rows->ended || rows->row.count == rows->columns || reject_row(rows, error);
}

double number_in(const stored_row *row, size_t column) {
    if (column >= row->count)
        return NAN;
    const char *cell = row->cells[column];
    char *end;
    const double value = strtod(cell, &end);
    return *cell && !*end && isfinite(value) ? value : NAN;
}

bool take_numbers(const stored_rows *rows, size_t first, size_t count, double *numbers,
                  topotip_error *error) {
    for (size_t i = 0; i < count; i++) {
        numbers[i] = number_in(&rows->row, first + i);
        if (isnan(numbers[i]))
            return reject_row(rows, error);
    }
    return true;
}
