#include "app/read/table/left_out.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static bool is_as_in_first_row(const typed_table *table, size_t row, size_t column) {
    const table_cell first = typed_cell(table, 0, column), cell = typed_cell(table, row, column);
    return *first.text ? strcmp(first.text, cell.text) == 0 : first.number == cell.number;
}

/* All of a signal's samples count as one frame. */
static bool is_in_first_frame(const typed_table *table, size_t row, const column_roles *roles,
                              bool is_signal) {
    for (size_t k = 0; k < roles->group_count; k++)
        if (!is_as_in_first_row(table, row, roles->groups[k]))
            return false;
    if (is_signal)
        return true;
    if (roles->time != NO_COLUMN)
        return is_as_in_first_row(table, row, roles->time);
    return !table->times || table->times[row * table->time_stride] == table->times[0];
}

/* A label is whole. A second clock stands still within a frame, and only rises along a signal. */
static bool holds_measurements(const typed_table *table, size_t column, const column_roles *roles,
                               bool is_signal) {
    bool has_fraction = false, rises = false, falls = false;
    double last = NAN;
    for (size_t row = 0; row < table->row_count; row++) {
        const double value = typed_cell(table, row, column).number;
        if (!isfinite(value) || !is_in_first_frame(table, row, roles, is_signal))
            continue;
        has_fraction = has_fraction || value != floor(value);
        rises = rises || value > last;
        falls = falls || value < last;
        last = value;
    }
    return has_fraction && (falls || (rises && !is_signal));
}

bool check_left_out(const input_table *table, const column_roles *roles, bool is_signal,
                    topotip_error *error) {
    const column_list *columns = &table->columns;
    /* Beside the columns that a tracker calls the position, other measurements are expected. */
    if (strncasecmp(columns->names[roles->coordinates[0]], "position", strlen("position")) == 0)
        return true;
    size_t next = 0; /* among the coordinates, which a guess has in the table's order */
    for (size_t column = 0; column < columns->width; column++) {
        if (next < roles->dimension && roles->coordinates[next] == column)
            next++;
        else if (!describes_points(roles, column) && column_type(table, column) == NUMBER_CELL &&
                 holds_measurements(table->typed, column, roles, is_signal))
            return BAD_INPUT(
                error,
                "%s: column \"%s\" is named like a label or a time, but varies like a "
                "coordinate. Name the coordinates with " OPT("columns=") "; the columns are %s",
                columns->source, columns->names[column],
                list_names(columns->names, columns->width).text);
    }
    return true;
}
