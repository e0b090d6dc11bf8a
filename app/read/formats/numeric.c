#include "app/read/formats/numeric.h"

#include <math.h>
#include <stdlib.h>

#include "app/base/numbers.h"
#include "app/frames/frame_times.h"

bool open_numeric_rows(const char *path, const char *const *names, size_t width,
                       const char *time_name, input_series *series, numeric_rows *rows,
                       topotip_error *error) {
    *rows = (numeric_rows){.series = series, .columns.source = path};
    if (!copy_names(&rows->columns, names, width, error))
        return false;
    if (!choose_array_columns(&rows->columns, series->options->columns, &rows->roles, error))
        return false;
    rows->coordinates = calloc(width, sizeof *rows->coordinates);
    if (!rows->coordinates)
        return OUT_OF_MEMORY(error);
    return collect_columns(series, &rows->columns, &rows->roles, time_name, error);
}

void close_numeric_rows(numeric_rows *rows) {
    free_names(&rows->columns);
    free(rows->roles.coordinates);
    free(rows->coordinates);
    free(rows->group.data);
}

bool begin_numeric_frame(numeric_rows *rows, const double *time, topotip_error *error) {
    rows->frames++;
    rows->row = 0;
    rows->time = time ? *time : number_frame(rows->series);
    if (!time)
        return true;
    if (!isfinite(*time))
        return BAD_INPUT(error, "%s: frame %zu has the time %g", rows->columns.source,
                         rows->frames - 1, *time);
    return check_new_time(rows->series, *time, rows->columns.source, error);
}

/* Leaves *value as it is for NO_COLUMN. Trackers mark a lost point by NaN or by infinity. */
static bool take_value(const numeric_rows *rows, const double *values, size_t column, double *value,
                       topotip_error *error) {
    if (column == NO_COLUMN)
        return true;
    *value = isfinite(values[column]) ? values[column] : NAN;
    return isfinite(*value) || rows->series->options->drop_missing ||
           BAD_INPUT(error,
                     "%s, frame %zu, row %zu (both from 0), column \"%s\": %g is a missing "
                     "value" DROP_MISSING_ADVICE,
                     rows->columns.source, rows->frames - 1, rows->row, rows->columns.names[column],
                     values[column]);
}

static bool take_group(numeric_rows *rows, const double *values, const char **group,
                       topotip_error *error) {
    rows->group.size = 0;
    for (size_t k = 0; k < rows->roles.group_count; k++) {
        double part = 0;
        if (!take_value(rows, values, rows->roles.groups[k], &part, error))
            return false;
        if (isnan(part))
            return true;
        const char ending = k + 1 < rows->roles.group_count ? '/' : '\0';
        if (!extend_text(&rows->group, format_number(part).text, error) ||
            !extend(&rows->group, &ending, 1, error))
            return false;
    }
    *group = rows->group.data;
    return true;
}

bool collect_numeric_row(numeric_rows *rows, const double *values, topotip_error *error) {
    const column_roles *roles = &rows->roles;
    input_row row = {
        .time = rows->time, .weight = 1, .values = rows->coordinates, .width = roles->dimension};
    double id = NAN;
    for (size_t k = 0; k < roles->dimension; k++)
        if (!take_value(rows, values, roles->coordinates[k], &rows->coordinates[k], error))
            return false;
    if (!take_value(rows, values, roles->time, &row.time, error) ||
        !take_value(rows, values, roles->weight, &row.weight, error) ||
        !take_value(rows, values, roles->id, &id, error) ||
        !take_group(rows, values, &row.group, error))
        return false;
    const number_text label = format_number(isnan(id) ? 0 : id);
    row.id = isnan(id) ? NULL : label.text;
    rows->row++;
    return collect_row(rows->series, &row, NULL, error);
}
