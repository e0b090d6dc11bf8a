#include "app/read/table/table.h"

#include <stdlib.h>
#include <string.h>

#include "app/base/dates.h"
#include "app/base/limits.h"
#include "app/base/numbers.h"
#include "app/base/units.h"
#include "app/frames/globe.h"
#include "app/read/table/grid.h"
#include "app/read/table/header.h"

/* Titles and units. Above the first row that is surely data, one that might be damaged data is no
 * preamble, so that it is reported. */
static bool is_preamble(const input_table *table, const table_row *row) {
    const bool has_header = table->layout.header_line > 0;
    if (row->line >= table->layout.data_line)
        return false;
    if (row->line <= table->layout.header_line)
        return true;
    if (row->malformed)
        return !has_header;
    if (!has_words(row))
        return false;
    return count_values(row) == 0 || (!has_header && count_filled(row) != table->columns.width);
}

/* A spreadsheet's error after its '#', such as "N/A", "DIV/0!" or "NAME?". */
static bool is_failed_formula(const char *cell) {
    return strcmp(cell, "N/A") == 0 || (!strpbrk(cell, " aeiou") && strpbrk(cell, "!?"));
}

/* Among the data, "#DIV/0!,1" and a label such as "#1f77b4" begin rows, not comments. "#1,2" is a
 * row commented out, unless the first column holds labels. */
static void reclaim_hashed_row(const table_layout *layout, table_row *row) {
    if (!row->hash_attached || row->malformed || row->line <= layout->header_line ||
        row->count != layout->cells)
        return;
    const size_t values = count_values(row);
    const bool rest_is_data = values > 0 && values + 1 >= layout->values;
    const bool begins_with_label = layout->labelled || values < layout->values;
    if (is_failed_formula(row->cells[0]) || (rest_is_data && begins_with_label)) {
        row->comment = false;
        row->cells[0]--; /* which takes in the '#' that is stored before it */
    }
}

/* As where files were joined end to end. */
static bool repeats_header(const input_table *table, const table_row *row) {
    const size_t offset = table->layout.header_offset;
    for (size_t i = offset; i < table->columns.width; i++)
        if (strcmp(cell_of(row, i - offset), table->columns.names[i]) != 0)
            return false;
    return table->layout.header_line > 0 && !is_whole_number(cell_of(row, 0));
}

static bool name_columns(input_table *table, const table_row *header, const table_row *data,
                         topotip_error *error) {
    const size_t offset = header && used_width(header) < used_width(data) ? 1 : 0;
    table->layout = (table_layout){.header_line = header ? header->line : 0,
                                   .header_offset = offset,
                                   .data_line = data->line,
                                   .cells = data->count,
                                   .values = count_values(data),
                                   .labelled = !looks_like_number(data->cells[0]) &&
                                               !looks_like_date(data->cells[0])};
    const size_t width = header ? used_width(header) + offset : used_width(data);
    if (!copy_names(&table->columns, NULL, width, error))
        return false;
    for (size_t i = 0; header && i < table->columns.width; i++)
        if (!rename_column(&table->columns, i, i < offset ? "" : header->cells[i - offset], error))
            return false;
    return true;
}

/* A dot, unless the individuals' names have dots. */
static char choose_join(const table_row *individuals) {
    for (size_t i = 1; i < individuals->count; i++)
        if (strchr(individuals->cells[i], '.'))
            return ':';
    return '.';
}

/* DeepLabCut's rows of names are joined, as in "mouse1.snout.x". The first column is the frame. */
static bool join_names(input_table *table, table_start start, topotip_error *error) {
    table->layout.is_deeplabcut = true;
    char join[] = ".";
    if (start.header - start.top_header > 1)
        *join = table->layout.individual_join = choose_join(start.top_header);
    buffer name = {0};
    bool ok = rename_column(&table->columns, 0, "frame", error);
    for (size_t i = 1; ok && i < table->columns.width; i++) {
        name.size = 0;
        for (const table_row *row = start.top_header; ok && row <= start.header; row++)
            ok = extend_text(&name, cell_of(row, i), error) &&
                 extend(&name, row < start.header ? join : "", 1, error);
        ok = ok && rename_column(&table->columns, i, name.data, error);
    }
    free(name.data);
    return ok;
}

/* As a constant text; or NULL. */
static const char *unit_in(const char *cell) {
    const length_unit *length = length_unit_in(cell);
    if (length)
        return length->name;
    return degrees_per_unit(cell) != 1 ? "rad" : time_unit_in(cell);
}

static bool read_units(input_table *table, const table_row *header, const table_row *data,
                       topotip_error *error) {
    column_list *columns = &table->columns;
    columns->units = calloc(columns->width + 1, sizeof *columns->units);
    if (!columns->units)
        return OUT_OF_MEMORY(error);
    const size_t offset = table->layout.header_offset;
    for (const table_row *row = header ? header + 1 : data; row < data; row++)
        for (size_t i = offset; i < columns->width && is_preamble(table, row); i++)
            if (!row->malformed && unit_in(cell_of(row, i - offset)))
                columns->units[i] = unit_in(cell_of(row, i - offset));
    return true;
}

static bool check_row(const input_table *table, const table_row *row, topotip_error *error) {
    const size_t width = table->columns.width;
    if (row->malformed)
        return BAD_INPUT(error, "%s, line %zu: a quote is out of place or never closed",
                         table->columns.source, row->line);
    /* Between spaces there is no telling which cell of a short row is the absent one. */
    if (used_width(row) > width || (row->count < width && row->count != table->grid.usual_width))
        return BAD_INPUT(error, "%s, line %zu: has %zu cell%s, but the table has %zu columns",
                         table->columns.source, row->line, row->count, plural(row->count), width);
    return true;
}

static bool keep_data_rows(input_table *table, topotip_error *error) {
    const size_t all = table->grid.row_count;
    table->grid.row_count = 0;
    for (table_row *row = table->grid.rows; row < table->grid.rows + all; row++) {
        reclaim_hashed_row(&table->layout, row);
        if (row->comment || is_preamble(table, row) || repeats_header(table, row))
            continue;
        if (!check_row(table, row, error))
            return false;
        table->grid.rows[table->grid.row_count++] = *row;
    }
    return true;
}

/* Reads blocks until one has the row, or the text ends. */
static bool seek_row(input_table *table, size_t number, topotip_error *error) {
    if (number < table->first) {
        table->first = table->grid.row_count = 0;
        if (!rewind_text(&table->text, error))
            return false;
    }
    while (number >= table->first + table->grid.row_count && !table->text.exhausted) {
        table->first += table->grid.row_count;
        if (!read_grid(&table->text, &table->grid, error) || !keep_data_rows(table, error))
            return false;
    }
    return true;
}

const table_row *row_of(input_table *table, size_t number) {
    if (table->view.row)
        return table->failure.status == TOPOTIP_OK ? table->view.row(table->view.context, number)
                                                   : NULL;
    if (table->typed) {
        table->typed_row.line = number;
        return number < table->typed->row_count ? &table->typed_row : NULL;
    }
    if (table->failure.status != TOPOTIP_OK || !seek_row(table, number, &table->failure))
        return NULL;
    return number < table->first + table->grid.row_count ? &table->grid.rows[number - table->first]
                                                         : NULL;
}

bool check_reading(const input_table *table, topotip_error *error) {
    if (table->failure.status == TOPOTIP_OK)
        return true;
    *error = table->failure;
    return false;
}

cell_type column_type(const input_table *table, size_t column) {
    if (table->view.row)
        return table->view.types[column];
    if (!table->typed)
        return TEXT_CELL;
    const size_t unnamed = table->typed->matrix_width;
    return column < unnamed ? NUMBER_CELL : table->typed->columns[column - unnamed].type;
}

/* Whether the row ends in a whole number, and has a 0 or a 1. */
static bool resembles_column_numbers(const table_row *row, size_t width) {
    if (!is_whole_number(cell_of(row, width - 1)))
        return false;
    for (size_t column = 0; column < width; column++)
        if (strcmp(cell_of(row, column), "0") == 0 || strcmp(cell_of(row, column), "1") == 0)
            return true;
    return false;
}

/* A first row of 0,1 is a header if pandas wrote it. It passes for a point where others resemble
 * it, or where there are under four rows, as in a typed example. */
static bool check_first_row(input_table *table, topotip_error *error) {
    const table_row *row = row_of(table, 0);
    if (!row)
        return check_reading(table, error) &&
               BAD_INPUT(error, "%s has no rows of numbers", table->columns.source);
    const size_t line = row->line;
    if (table->layout.header_line || !counts_from_zero(row) || !row_of(table, 3))
        return true;
    for (size_t i = 1;; i++) {
        row = row_of(table, i);
        if (!row)
            break;
        if (resembles_column_numbers(row, table->columns.width))
            return true;
    }
    return check_reading(table, error) &&
           BAD_INPUT(error,
                     "%s, line %zu: could be column numbers or a point; replace it by a header of "
                     "names, or put one above it",
                     table->columns.source, line);
}

bool open_table(byte_source *source, bool square, input_table *table, topotip_error *error) {
    *table = (input_table){.columns.source = source->path, .text.source = source};
    const text_grid *grid = &table->grid;
    if (!read_grid(&table->text, &table->grid, error))
        return false;
    const table_start start = find_table_start(grid, square);
    if (!start.data)
        return BAD_INPUT(error, "%s has no rows of numbers", source->path);
    return name_columns(table, start.header, start.data, error) &&
           (!start.top_header || join_names(table, start, error)) &&
           read_units(table, start.header, start.data, error) && keep_data_rows(table, error) &&
           (square || check_first_row(table, error));
}

bool open_typed_table(const typed_table *typed, input_table *table, topotip_error *error) {
    const size_t width = typed->matrix_width + typed->column_count;
    *table = (input_table){.columns.source = typed->name,
                           .typed = typed,
                           .typed_row = {.typed = typed, .count = width}};
    if (!copy_names(&table->columns, NULL, width, error))
        return false;
    for (size_t i = 0; i < typed->column_count; i++)
        if (!rename_column(&table->columns, typed->matrix_width + i, typed->columns[i].name, error))
            return false;
    return true;
}

void free_table(input_table *table) {
    free_names(&table->columns);
    free_grid(&table->grid);
    free(table->text.held.data);
}
