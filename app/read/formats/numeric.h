/* The rows of an array in a file, read as those of a table are. */
#ifndef APP_READ_FORMATS_NUMERIC_H
#define APP_READ_FORMATS_NUMERIC_H

#include "app/read/formats/array_times.h"
#include "app/read/table/values.h"

typedef struct numeric_rows {
    input_series *series;
    column_list columns;
    column_roles roles;
    row_reader reader;
    table_cell *cells;
    size_t frames, row; /* begun so far, and the next within the last */
} numeric_rows;

/* `time_name` is as for collect_columns. Close the rows on failure too. */
bool open_numeric_rows(const char *path, size_t width, column_request request,
                       const char *time_name, input_series *series, numeric_rows *rows,
                       topotip_error *error);
void close_numeric_rows(numeric_rows *rows);

void begin_numeric_frame(numeric_rows *rows);
/* `time` counts unless a column has it. */
bool collect_numeric_row(numeric_rows *rows, const double *values, array_time time,
                         topotip_error *error);

#endif
