/* A table in memory, whose columns have types. python/topotip/_structs.py has the same layouts. */
#ifndef APP_READ_TABLE_TYPED_H
#define APP_READ_TABLE_TYPED_H

#include <stddef.h>
#include <stdint.h>

typedef enum cell_type {
    TEXT_CELL,   /* of a file, which may spell a number, a date or a missing value */
    NUMBER_CELL, /* NaN is missing */
    DATE_CELL,   /* a number of seconds since 1970 in UTC */
    LABEL_CELL,  /* text that is missing only if it is empty */
    RANK_CELL,   /* a label of an ordered list. Its number is its place there */
} cell_type;

typedef struct typed_column {
    const char *name;
    const char *shown_name; /* as its owner would write it, for messages */
    cell_type type;
    const double *numbers;     /* per row, for numbers and dates */
    const int64_t *codes;      /* per row, for the others: its place among the labels, or -1 */
    const char *const *labels; /* ending in NULL */
} typed_column;

/* Its columns are those of the matrix, and then the others. */
typedef struct typed_table {
    const char *name; /* for messages */
    size_t row_count;
    const double *matrix; /* row_count x matrix_width */
    size_t matrix_width;
    const char *const *matrix_names; /* or NULL, which numbers them */
    /* matrix_width x matrix_width, with a periodic edge or zeros in each row; or NULL. The
     * coordinates must then be the matrix's columns, in their order. */
    const double *box;
    const typed_column *columns;
    size_t column_count;
    const double *times; /* apart from the columns; or NULL */
    size_t time_stride;  /* 1 for a time per row, and 0 for one of the whole table */
    /* Where it was joined from a list of frames: the row at which each ends. Otherwise NULL. */
    const size_t *piece_ends;
} typed_table;

typedef struct table_cell {
    cell_type type;
    const char *text; /* "" for a number or a date */
    double number;    /* NaN for text and labels */
} table_cell;

/* As "frames, row 5", or for a joined table "frame 2, row 1". */
typedef struct row_name {
    char text[128];
} row_name;
row_name name_row(const typed_table *table, size_t row);

table_cell typed_cell(const typed_table *table, size_t row, size_t column);

#endif
