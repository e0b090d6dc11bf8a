#include <stdlib.h>

#include "app/read/formats/formats.h"
#include "app/read/formats/triangle.h"
#include "app/read/table/spellings.h"
#include "app/read/table/wide.h"

static bool collect_cells(row_reader *reader, const table_row *cells, double frame_number,
                          input_series *series, topotip_error *error) {
    input_row row;
    if (!read_row(reader, cells, &row, error))
        return false;
    row.time += frame_number;
    return collect_row(series, &row, NULL, error);
}

static bool collect_empty_rows_above(row_reader *reader, const table_row *cells,
                                     double frame_number, input_series *series,
                                     topotip_error *error) {
    for (size_t above = cells->empty_rows_before; above > 0; above--) {
        const table_row empty = {.line = cells->line - above};
        if (!collect_cells(reader, &empty, frame_number, series, error))
            return false;
    }
    return true;
}

static bool collect_rows(input_table *table, row_reader *reader, input_series *series,
                         topotip_error *error) {
    const double frame_number = series->time_name ? 0 : number_frame(series);
    /* Where a sample's place is its time, a row of empty cells is a missing sample. */
    const bool keeps_empty_rows = reads_signals(series->options) && !series->time_name;
    for (size_t i = 0;; i++) {
        const table_row *cells = row_of(table, i);
        if (!cells)
            break;
        if (keeps_empty_rows && i + first_number(series) > 0 &&
            !collect_empty_rows_above(reader, cells, frame_number, series, error))
            return false;
        if (!collect_cells(reader, cells, frame_number, series, error))
            return false;
    }
    return check_reading(table, error);
}

static bool collect_long_table(input_table *table, input_series *series, topotip_error *error) {
    const command_options *options = series->options;
    column_roles roles = {0};
    row_reader reader = {0};
    const bool ok = choose_columns(table, options, &roles, error) &&
                    collect_columns(series, &table->columns, &roles, NULL, error) &&
                    open_reader(&table->columns, &roles, options->drop_missing, &reader, error) &&
                    learn_spellings(&reader, table, series, error) &&
                    collect_spellings(&reader, series, error) &&
                    collect_rows(table, &reader, series, error);
    free_reader(&reader);
    free(roles.coordinates);
    return ok;
}

/* A triangle has no columns to name. */
static bool may_be_triangle(const command_options *options) {
    const column_request *named = &options->columns;
    return options->distances &&
           !(named->time || named->id || named->weights || named->coordinates || named->groups);
}

bool read_delimited(byte_source *source, input_series *series, topotip_error *error) {
    bool was_read = false;
    if (may_be_triangle(series->options) && !try_triangle(source, series, &was_read, error))
        return false;
    if (was_read)
        return true;
    input_table table;
    const bool ok = open_table(source, series->options->distances, &table, error) &&
                    try_wide_table(&table, series, &was_read, error) &&
                    (was_read || collect_long_table(&table, series, error));
    free_table(&table);
    return ok;
}
