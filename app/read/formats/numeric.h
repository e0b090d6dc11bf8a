/* Rows that are numbers already, as those of an array. */
#ifndef APP_READ_FORMATS_NUMERIC_H
#define APP_READ_FORMATS_NUMERIC_H

#include "app/read/table/values.h"

typedef struct numeric_rows {
    input_series *series;
    column_list columns;
    column_roles roles;
    double *coordinates;
    buffer group;
    double time;
    size_t frames, row; /* begun so far, and the next within the last */
} numeric_rows;

/* The columns are named by `names`, or by number if that is NULL. `time_name` is as for
 * collect_columns. Close the rows on failure too. */
bool open_numeric_rows(const char *path, const char *const *names, size_t width,
                       const char *time_name, input_series *series, numeric_rows *rows,
                       topotip_error *error);
void close_numeric_rows(numeric_rows *rows);

/* `time` is NULL where frames are numbered, or where a column has it. */
bool begin_numeric_frame(numeric_rows *rows, const double *time, topotip_error *error);
bool collect_numeric_row(numeric_rows *rows, const double *values, topotip_error *error);

#endif
