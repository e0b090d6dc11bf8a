/* The numbers in a table's chosen columns. */
#ifndef IO_VALUES_H
#define IO_VALUES_H

#include "io/columns.h"

typedef enum time_kind { TIME_NUMBER, TIME_DATE, TIME_CLOCK } time_kind;

typedef struct table_values {
    double *times;       /* per row; 0 without a time column */
    double *coordinates; /* rows x dimension */
    time_kind kind;
    size_t spelling; /* of the dates */
} table_values;

/* A missing value is an error, or NaN with `allow_missing`. Free the values on failure too. */
bool read_values(const input_table *t, const column_roles *roles, bool allow_missing,
                 table_values *values, topotip_error *error);
void free_values(table_values *values);

#endif
