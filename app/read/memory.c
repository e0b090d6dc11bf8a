#include "app/read/memory.h"

#include <math.h>
#include <stdlib.h>

#include "app/read/table/spellings.h"

static bool choose_roles(input_table *table, const command_options *options, column_roles *roles,
                         topotip_error *error) {
    if (table->typed->matrix)
        return choose_array_columns(&table->columns, options->columns, roles, error);
    return choose_columns(table, options->columns, options->distances, roles, error);
}

/* Writes NaN for a missing one, where that is allowed. */
static bool read_own_time(const typed_table *typed, size_t row, const input_series *series,
                          double *time, topotip_error *error) {
    *time = typed->times[row * typed->time_stride];
    if (isfinite(*time))
        return true;
    *time = NAN;
    return series->options->drop_missing ||
           BAD_INPUT(error, "%s (from 0) has a missing time" DROP_MISSING_ADVICE,
                     name_row(typed, row).text);
}

static bool collect_typed_rows(input_table *table, row_reader *reader, bool uses_own_times,
                               input_series *series, topotip_error *error) {
    const double frame_number = series->time_name ? 0 : number_frame(series);
    for (size_t i = 0; i < table->typed->row_count; i++) {
        input_row row;
        if (table->typed->piece_ends && i == table->typed->piece_ends[series->piece])
            series->piece++;
        if (!read_row(reader, row_of(table, i), &row, error))
            return false;
        if (!series->time_name)
            row.time = frame_number;
        if (uses_own_times && !read_own_time(table->typed, i, series, &row.time, error))
            return false;
        if (!collect_row(series, &row, NULL, error))
            return false;
    }
    return true;
}

/* Whether all the rows are of one frame, whose size can then be checked before it is read. */
static bool is_one_frame(const typed_table *typed, const column_roles *roles) {
    return roles->time == NO_COLUMN && roles->group_count == 0 && typed->time_stride == 0;
}

static bool collect_table(const input_source *source, input_table *table, column_roles *roles,
                          input_series *series, topotip_error *error) {
    const typed_table *typed = table->typed;
    const bool uses_own_times =
        typed->times && (roles->time == NO_COLUMN || !source->prefers_time_column);
    if (uses_own_times)
        roles->time = NO_COLUMN;
    if (!collect_columns(series, &table->columns, roles, uses_own_times ? source->time_name : NULL,
                         error))
        return false;
    if (is_one_frame(typed, roles) &&
        !check_frame_size(series, typed->row_count, roles->dimension, true, error))
        return false;
    row_reader reader;
    bool ok = open_reader(&table->columns, roles, series->options->drop_missing, &reader, error) &&
              learn_spellings(&reader, table, error);
    series->kind = uses_own_times && source->times_are_dates ? TIME_DATE : reader.kind;
    series->spelling = date_spelling(&reader);
    ok = ok && collect_typed_rows(table, &reader, uses_own_times, series, error);
    free_reader(&reader);
    return ok;
}

bool read_tables(const input_source *source, input_series *series, topotip_error *error) {
    series->is_table = !source->tables[0].matrix;
    bool ok = true;
    for (size_t i = 0; ok && i < source->table_count; i++) {
        input_table table;
        column_roles roles = {0};
        ok = open_typed_table(&source->tables[i], &table, error) &&
             choose_roles(&table, series->options, &roles, error) &&
             collect_table(source, &table, &roles, series, error);
        free(roles.coordinates);
        free_table(&table);
    }
    return ok;
}
