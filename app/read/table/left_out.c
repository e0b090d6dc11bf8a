#include "app/read/table/left_out.h"

#include <math.h>

#include "app/read/table/guess.h"

enum { ROWS_TO_JUDGE = 100000 };

/* Alike for the rows of one frame. All of a signal's samples count as one frame. */
static uint64_t frame_key(const table_row *row, const column_roles *roles, bool is_signal) {
    uint64_t key = 0;
    for (size_t k = 0; k < roles->group_count; k++)
        key = hash_cell(cell_at(row, roles->groups[k]), key);
    if (is_signal)
        return key;
    if (roles->time != NO_COLUMN)
        return hash_cell(cell_at(row, roles->time), key);
    if (!row->typed || !row->typed->times)
        return key;
    const double time = row->typed->times[row->line * row->typed->time_stride];
    return hash_cell((table_cell){NUMBER_CELL, "", time}, key);
}

/* A label is whole. A second clock stands still within a frame, and only rises along a signal. */
static bool holds_measurements(input_table *table, size_t column, const column_roles *roles,
                               bool is_signal) {
    bool has_fraction = false, rises = false, falls = false;
    double last = NAN;
    uint64_t first_frame = 0;
    const table_row *row;
    for (size_t i = 0; i < ROWS_TO_JUDGE && (row = row_of(table, i)); i++) {
        const uint64_t frame = frame_key(row, roles, is_signal);
        if (i == 0)
            first_frame = frame;
        double value;
        if (frame != first_frame || !number_in_cell(cell_at(row, column), &value))
            continue;
        has_fraction = has_fraction || value != floor(value);
        rises = rises || value > last;
        falls = falls || value < last;
        last = value;
    }
    return has_fraction && (falls || (rises && !is_signal));
}

bool check_left_out(input_table *table, const column_roles *roles, bool is_signal,
                    topotip_error *error) {
    const column_list *columns = &table->columns;
    if (count_named_axes(columns, roles) >= 2) /* beside which the rest is no coordinate */
        return true;
    size_t next = 0; /* among the coordinates, which a guess has in the table's order */
    for (size_t column = 0; column < columns->width; column++) {
        if (next < roles->dimension && roles->coordinates[next] == column)
            next++;
        else if (!describes_points(roles, column) && is_label_name(columns->names[column]) &&
                 holds_measurements(table, column, roles, is_signal))
            return BAD_INPUT(
                error,
                "%s: column \"%s\" is named like a label or a time, but varies like a "
                "coordinate. Name the coordinates with " OPT("columns=") "; the columns are %s",
                columns->source, columns->names[column],
                list_names(columns->names, columns->width).text);
    }
    return check_reading(table, error);
}
