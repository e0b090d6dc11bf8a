#include "app/read/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/read/table/spellings.h"
#include "app/read/table/wide.h"

static bool name_matrix(input_table *table, topotip_error *error) {
    const typed_table *typed = table->typed;
    for (size_t k = 0; typed->matrix_names && k < typed->matrix_width; k++)
        if (!rename_column(&table->columns, k, typed->matrix_names[k], error))
            return false;
    return true;
}

static bool choose_roles(const input_source *source, input_table *table,
                         const command_options *options, column_roles *roles,
                         topotip_error *error) {
    if (!table->typed->matrix)
        return choose_columns(table, options, roles, error);
    column_request request = options->columns;
    if (!request.id)
        request.id = source->id_name;
    return choose_array_columns(&table->columns, request, roles, error);
}

static bool is_lost_point(const typed_table *typed, size_t row, const column_roles *roles) {
    for (size_t k = 0; k < roles->dimension; k++)
        if (!isnan(typed_cell(typed, row, roles->coordinates[k]).number))
            return false;
    return true;
}

/* Writes NaN for a missing one, where that is allowed. */
static bool read_own_time(const typed_table *typed, size_t row, const input_series *series,
                          double *time, topotip_error *error) {
    *time = typed->times[row * typed->time_stride];
    if (isfinite(*time))
        return true;
    *time = NAN;
    return series->options->drop_missing ||
           BAD_INPUT(error, "%s (from 0) has a missing time%s", name_row(typed, row).text,
                     series->options->distances ? "" : DROP_MISSING_ADVICE);
}

static bool collect_typed_rows(const input_source *source, input_table *table, row_reader *reader,
                               bool uses_own_times, input_series *series, topotip_error *error) {
    const double frame_number = series->time_name ? 0 : number_frame(series);
    for (size_t i = 0; i < table->typed->row_count; i++) {
        input_row row;
        if (table->typed->piece_ends && i == table->typed->piece_ends[series->piece])
            series->piece++;
        reader->allow_missing =
            series->options->drop_missing ||
            (source->has_lost_points && is_lost_point(table->typed, i, reader->roles));
        if (!read_row(reader, row_of(table, i), &row, error))
            return false;
        if (!series->time_name)
            row.time = frame_number;
        if (uses_own_times && !read_own_time(table->typed, i, series, &row.time, error))
            return false;
        if (!collect_row(series, &row, table->typed->box, error))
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
    const command_options *options = series->options;
    if (uses_own_times)
        roles->time = NO_COLUMN;
    if (!collect_columns(series, &table->columns, roles, uses_own_times ? source->time_name : NULL,
                         error))
        return false;
    if (is_one_frame(typed, roles) &&
        !check_frame_size(series, typed->row_count, roles->dimension, true, error))
        return false;
    row_reader reader;
    bool ok = open_reader(&table->columns, roles, options->drop_missing, &reader, error) &&
              learn_spellings(&reader, table, series, error) &&
              collect_spellings(&reader, series, error);
    if (uses_own_times && source->times_are_dates)
        series->kind = TIME_DATE;
    ok = ok && collect_typed_rows(source, table, &reader, uses_own_times, series, error);
    free_reader(&reader);
    return ok;
}

static bool has_column(const typed_table *typed, const char *name) {
    for (size_t k = 0; k < typed->column_count; k++)
        if (strcmp(typed->columns[k].name, name) == 0)
            return true;
    return false;
}

/* The reader of wide tables knows only columns, so times that lie apart from them become one. */
static bool try_wide(const input_source *source, const typed_table *typed, input_series *series,
                     bool *was_read, topotip_error *error) {
    typed_column *columns = calloc(typed->column_count + 1, sizeof *columns);
    if (!columns)
        return OUT_OF_MEMORY(error);
    memcpy(columns, typed->columns, typed->column_count * sizeof *columns);
    typed_table timed = *typed;
    timed.columns = columns;
    if (typed->time_stride == 1 &&
        !(source->prefers_time_column && has_column(typed, source->time_name)))
        columns[timed.column_count++] =
            (typed_column){.name = source->time_name,
                           .shown_name = source->time_name,
                           .type = source->times_are_dates ? DATE_CELL : NUMBER_CELL,
                           .numbers = typed->times};
    input_table table;
    const bool ok =
        open_typed_table(&timed, &table, error) && try_wide_table(&table, series, was_read, error);
    free_table(&table);
    free(columns);
    return ok;
}

static bool read_table(const input_source *source, const typed_table *typed, input_series *series,
                       topotip_error *error) {
    if (typed->row_count == 0) {
        series->empty_frames++;
        return true;
    }
    bool was_read = false;
    const bool may_be_wide = !typed->matrix && !typed->piece_ends && typed->column_count > 0;
    if (may_be_wide && !try_wide(source, typed, series, &was_read, error))
        return false;
    if (was_read)
        return true;
    input_table table;
    column_roles roles = {0};
    const bool ok = open_typed_table(typed, &table, error) && name_matrix(&table, error) &&
                    choose_roles(source, &table, series->options, &roles, error) &&
                    collect_table(source, &table, &roles, series, error);
    free(roles.coordinates);
    free_table(&table);
    return ok;
}

bool read_tables(const input_source *source, input_series *series, topotip_error *error) {
    series->is_table = !source->tables[0].matrix;
    for (size_t i = 0; i < source->table_count; i++)
        if (!read_table(source, &source->tables[i], series, error))
            return false;
    return true;
}

bool read_stream(const input_source *source, input_series *series, topotip_error *error) {
    for (;;) {
        const typed_table *frame = NULL;
        if (!source->next_frame(source->stream_context, &frame))
            return FAIL(error, TOPOTIP_CALLBACK_FAILED, "%s could not be read", source->name);
        if (!frame)
            return true;
        if (!read_table(source, frame, series, error))
            return false;
    }
}
