#include "app/read/table/table.h"

#include <stdlib.h>
#include <string.h>

#include "app/base/dates.h"
#include "app/base/limits.h"
#include "app/base/numbers.h"
#include "app/base/units.h"
#include "app/read/table/grid.h"
#include "app/read/table/header.h"

/* Above the first solid row, a row that might be damaged data is kept, so that it is reported. */
static bool is_preamble(const input_table *t, const table_row *row) {
    const size_t header = t->layout.header_line;
    if (row->line >= t->layout.data_line)
        return false;
    if (row->line <= header || row->malformed)
        return row->line <= header || !header;
    return has_words(row) &&
           (count_values(row) == 0 || (!header && count_filled(row) != t->columns.width));
}

/* Among the data, "#DIV/0!,1" and a label such as "#1f77b4" begin rows, not comments. "#1,2" is a
 * row commented out, unless the first column holds labels. */
static void reclaim_hashed_row(const table_layout *layout, table_row *row) {
    if (!row->hash_attached || row->malformed || row->line <= layout->header_line ||
        row->count != layout->cells)
        return;
    const size_t values = count_values(row);
    const char *first = row->cells[0];
    const bool failed_formula =
        !strcmp(first, "N/A") || (!strpbrk(first, " aeiou") && strpbrk(first, "!?"));
    if (failed_formula || (values > 0 && values + 1 >= layout->values &&
                           (layout->labelled || values < layout->values))) {
        row->comment = false;
        row->cells[0]--;
    }
}

/* As where files were joined end to end. */
static bool repeats_header(const input_table *t, const table_row *row) {
    const size_t offset = t->layout.header_offset;
    for (size_t i = offset; i < t->columns.width; i++)
        if (strcmp(cell_of(row, i - offset), t->columns.names[i]) != 0)
            return false;
    return t->layout.header_line > 0 && !is_whole_number(cell_of(row, 0));
}

static bool name_columns(input_table *t, const table_row *header, const table_row *data,
                         topotip_error *error) {
    const size_t offset = header && used_width(header) < used_width(data) ? 1 : 0;
    t->layout =
        (table_layout){header ? header->line : 0,
                       offset,
                       data->line,
                       data->count,
                       count_values(data),
                       !looks_like_number(data->cells[0]) && !looks_like_date(data->cells[0])};
    if (!copy_names(&t->columns, NULL, header ? used_width(header) + offset : used_width(data),
                    error))
        return false;
    for (size_t i = 0; header && i < t->columns.width; i++)
        if (!rename_column(&t->columns, i, i < offset ? "" : header->cells[i - offset], error))
            return false;
    return true;
}

static bool read_time_units(input_table *t, const table_row *header, const table_row *data,
                            topotip_error *error) {
    if (!(t->time_units = calloc(t->columns.width + 1, sizeof *t->time_units)))
        return OUT_OF_MEMORY(error);
    const size_t offset = t->layout.header_offset;
    for (const table_row *row = header ? header + 1 : data; row < data; row++)
        for (size_t i = offset; i < t->columns.width && !row->malformed; i++)
            if (time_unit_in(cell_of(row, i - offset)))
                t->time_units[i] = time_unit_in(cell_of(row, i - offset));
    return true;
}

static bool check_row(const input_table *t, const table_row *row, topotip_error *error) {
    const size_t width = t->columns.width;
    if (row->malformed)
        return BAD_INPUT(error, "%s, line %zu: a quote is out of place or never closed",
                         t->columns.source, row->line);
    /* Between spaces there is no telling which cell of a short row is the absent one. */
    if (used_width(row) > width || (row->count < width && row->count != t->grid.usual_width))
        return BAD_INPUT(error, "%s, line %zu: has %zu cell%s, but the table has %zu columns",
                         t->columns.source, row->line, row->count, row->count == 1 ? "" : "s",
                         width);
    return true;
}

static bool keep_data_rows(input_table *t, topotip_error *error) {
    const size_t all = t->grid.row_count;
    t->grid.row_count = 0;
    for (table_row *row = t->grid.rows; row < t->grid.rows + all; row++) {
        reclaim_hashed_row(&t->layout, row);
        if (row->comment || is_preamble(t, row) || repeats_header(t, row))
            continue;
        if (!check_row(t, row, error))
            return false;
        t->grid.rows[t->grid.row_count++] = *row;
    }
    return true;
}

/* Reads blocks until one has the row, or the text ends. */
static bool seek_row(input_table *t, size_t number, topotip_error *error) {
    if (number < t->first) {
        t->first = t->grid.row_count = 0;
        if (!rewind_text(&t->text, error))
            return false;
    }
    while (number >= t->first + t->grid.row_count && !t->text.exhausted) {
        t->first += t->grid.row_count;
        if (!read_grid(&t->text, &t->grid, error) || !keep_data_rows(t, error))
            return false;
    }
    return true;
}

const table_row *row_of(input_table *t, size_t number) {
    if (t->typed) {
        t->typed_row.line = number;
        return number < t->typed->row_count ? &t->typed_row : NULL;
    }
    if (t->failure.status != TOPOTIP_OK || !seek_row(t, number, &t->failure))
        return NULL;
    return number < t->first + t->grid.row_count ? &t->grid.rows[number - t->first] : NULL;
}

bool check_reading(const input_table *t, topotip_error *error) {
    if (t->failure.status == TOPOTIP_OK)
        return true;
    *error = t->failure;
    return false;
}

cell_type column_type(const input_table *t, size_t column) {
    if (!t->typed)
        return TEXT_CELL;
    const size_t unnamed = t->typed->matrix_width;
    return column < unnamed ? NUMBER_CELL : t->typed->columns[column - unnamed].type;
}

/* A first row of 0,1 is a header if pandas wrote it. It passes for a point where others are like
 * it. */
static bool check_first_row(input_table *t, topotip_error *error) {
    const table_row *row = row_of(t, 0);
    if (!row)
        return check_reading(t, error) &&
               BAD_INPUT(error, "%s has no rows of numbers", t->columns.source);
    const size_t line = row->line;
    if (t->layout.header_line || !counts_from_zero(row) || !row_of(t, 3))
        return true;
    for (size_t i = 1; (row = row_of(t, i)); i++)
        for (size_t column = 0;
             column < t->columns.width && is_whole_number(cell_of(row, t->columns.width - 1));
             column++)
            if (!strcmp(cell_of(row, column), "0") || !strcmp(cell_of(row, column), "1"))
                return true;
    return check_reading(t, error) &&
           BAD_INPUT(error,
                     "%s, line %zu: could be column numbers or a point; replace it by a header of "
                     "names, or put one above it",
                     t->columns.source, line);
}

bool open_table(byte_source *source, bool square, input_table *t, topotip_error *error) {
    *t = (input_table){.columns.source = source->path, .text.source = source};
    const text_grid *grid = &t->grid;
    if (!read_grid(&t->text, &t->grid, error))
        return false;
    const table_start start = find_table_start(grid, square);
    if (!start.data)
        return BAD_INPUT(error, "%s has no rows of numbers", source->path);
    return name_columns(t, start.header, start.data, error) &&
           read_time_units(t, start.header, start.data, error) && keep_data_rows(t, error) &&
           (square || check_first_row(t, error));
}

bool open_typed_table(const typed_table *typed, input_table *t, topotip_error *error) {
    const size_t width = typed->matrix_width + typed->column_count;
    *t = (input_table){.columns.source = typed->name,
                       .typed = typed,
                       .typed_row = {.typed = typed, .count = width}};
    if (!copy_names(&t->columns, NULL, width, error))
        return false;
    for (size_t i = 0; i < typed->column_count; i++)
        if (!rename_column(&t->columns, typed->matrix_width + i, typed->columns[i].name, error))
            return false;
    return true;
}

void free_table(input_table *t) {
    free_names(&t->columns);
    free(t->time_units);
    free_grid(&t->grid);
    free(t->text.held.data);
}
