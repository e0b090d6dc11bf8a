/* The numbers and labels in a row's chosen columns. */
#ifndef APP_READ_TABLE_VALUES_H
#define APP_READ_TABLE_VALUES_H

#include "app/base/buffer.h"
#include "app/read/table/columns.h"

typedef enum time_kind { TIME_NUMBER, TIME_DATE, TIME_CLOCK } time_kind;

/* Whatever is missing is NaN or NULL. */
typedef struct input_row {
    double time, weight; /* 0 and 1 without such columns */
    const double *values;
    size_t width;
    const char *id, *group;
} input_row;

typedef struct row_reader {
    const column_list *columns;
    const column_roles *roles;
    bool allow_missing;
    char mark; /* the decimal one */
    time_kind kind;
    size_t spelling, day_spelling; /* of the time column, and of the date column if that is added */
    bool adds_day;
    double first_time, last_time;
    long long last_whole;
    double *values;
    buffer id, group;
} row_reader;

/* For numbers with a decimal point. Free the reader on failure too. */
bool open_reader(const column_list *columns, const column_roles *roles, bool allow_missing,
                 row_reader *reader, topotip_error *error);
void free_reader(row_reader *reader);

/* Finds out from the table how it spells its numbers and times. */
bool learn_spellings(row_reader *reader, input_table *t, topotip_error *error);

/* The result lasts until the next call. A missing value is an error, unless it is allowed. */
bool read_row(row_reader *reader, const table_row *row, input_row *result, topotip_error *error);

#endif
