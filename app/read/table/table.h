/* A table: the names and the data rows of delimited text, without its titles, comments and units,
 * of which only a block is in memory at a time. Or the same view of a typed table. */
#ifndef APP_READ_TABLE_TABLE_H
#define APP_READ_TABLE_TABLE_H

#include "app/frames/columns.h"
#include "app/read/table/cells.h"

/* What the first block showed of how the rest is laid out. */
typedef struct table_layout {
    size_t header_line;   /* 0 if there is none */
    size_t header_offset; /* 1 where the header leaves out the first column */
    size_t data_line;     /* of the first row that is surely data */
    size_t cells, values; /* of that row */
    bool labelled;        /* whether it begins with text */
    bool is_deeplabcut;
    char individual_join; /* that follows the individual in its names; 0 if they have none */
} table_layout;

/* Rows that are made from those of another table. */
typedef struct table_view {
    const table_row *(*row)(void *context, size_t number);
    void *context;
    const cell_type *types; /* per column */
} table_view;

typedef struct input_table {
    column_list columns;

    const typed_table *typed; /* NULL for text */
    table_row typed_row;      /* that row_of last gave */
    table_view view;          /* all zeros unless it is one */

    table_layout layout;
    text_stream text;
    text_grid grid;        /* the data rows of the present block */
    size_t first;          /* the number of its first */
    topotip_error failure; /* whose status is TOPOTIP_OK until reading fails */
} input_table;

/* `square` says that it is a matrix, whose first row and column may be numbers that label it. Free
 * the table on failure too. */
bool open_table(byte_source *source, bool square, input_table *table, topotip_error *error);
bool open_typed_table(const typed_table *typed, input_table *table, topotip_error *error);
void free_table(input_table *table);

/* Lasts until the next call. NULL past the last row, or once reading has failed. Going back reads
 * the text again. */
const table_row *row_of(input_table *table, size_t number);

cell_type column_type(const input_table *table, size_t column);
/* Passes on the failure that made row_of return NULL, if there was one. */
bool check_reading(const input_table *table, topotip_error *error);

#endif
