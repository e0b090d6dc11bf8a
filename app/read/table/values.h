/* The numbers and labels in a row's chosen columns. */
#ifndef APP_READ_TABLE_VALUES_H
#define APP_READ_TABLE_VALUES_H

#include "app/base/buffer.h"
#include "app/frames/collect.h"
#include "app/read/table/columns.h"

#define DROP_MISSING_ADVICE "; " OPT("drop_missing=True") " leaves such rows out"

typedef struct row_reader {
    const column_list *columns;
    const column_roles *roles;
    bool allow_missing;
    bool has_every_label; /* as atoms do, among which NA is sodium */

    /* How the table spells things. */
    char decimal_mark;
    time_kind kind;
    size_t time_spelling, day_spelling; /* of the time column, and of the date column */
    bool adds_day;                      /* the time is a clock's, and the date column has its day */
    bool time_is_rank;                  /* the time is a label's place in its ordered list */
    stage_form stages;
    const time_spelling *earlier; /* in a piece of a live input; or NULL */

    /* Of the rows so far. */
    double first_time, last_time;

    /* What the last row points to. */
    double *values;
    buffer id, group;
} row_reader;

/* For numbers with a decimal point. Free the reader on failure too. */
bool open_reader(const column_list *columns, const column_roles *roles, bool allow_missing,
                 row_reader *reader, topotip_error *error);
void free_reader(row_reader *reader);

/* The result lasts until the next call. A missing value is an error, unless it is allowed. */
bool read_row(row_reader *reader, const table_row *row, input_row *result, topotip_error *error);

/* Fails with the cell's place and content, and then `problem`. */
bool reject_cell(const row_reader *reader, const table_row *row, size_t column, const char *problem,
                 topotip_error *error);

#endif
