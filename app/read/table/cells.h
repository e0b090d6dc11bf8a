/* Delimited text as rows of cells. */
#ifndef APP_READ_TABLE_CELLS_H
#define APP_READ_TABLE_CELLS_H

#include <math.h>

#include "app/base/text.h"
#include "app/read/table/typed.h"

/* Cells that a reader has put together. `locate` puts their place before a failure's message. */
typedef struct made_cells {
    const table_cell *cells;
    void (*locate)(const void *context, const char *column, topotip_error *error);
    const void *context;
} made_cells;

typedef struct table_row {
    const made_cells *made; /* if not NULL, only `count` and `line` hold beside it */
    char **cells;
    size_t count;
    size_t line;              /* from 1 */
    bool comment;             /* it began with '#', which is not among its cells */
    bool hash_attached;       /* that '#' touches the first cell, and is stored just before it */
    bool malformed;           /* it has a stray quote, so its cells mean nothing */
    size_t empty_rows_before; /* how many rows of empty cells were skipped just above it */
    /* For a row of a typed table, which has no `cells`. Its `line` is then its number from 0. */
    const typed_table *typed;
} table_row;

/* Rows with nothing in them are left out. */
typedef struct text_grid {
    table_row *rows;
    size_t row_count;
    size_t usual_width; /* the commonest number of cells among rows that hold a value */
    char separator;
    char **cells;
    char *characters;
    size_t empty_rows; /* since the last row */
} text_grid;

/* Splits the text's whole lines into an empty grid, and moves past them. Unless `last`, it stops
 * before a row whose quote is still open. False if memory ran out. */
bool split_text(text_stream *text, bool last, char separator, text_grid *grid);
/* It keeps what carries over to the next block: the separator, the usual width and empty rows. */
void free_grid(text_grid *grid);

/* Empty cells at the end of a row may be left off, and read as "". */
static inline table_cell cell_at(const table_row *row, size_t column) {
    if (row->made && column < row->count)
        return row->made->cells[column];
    if (row->typed && column < row->count)
        return typed_cell(row->typed, row->line, column);
    return (table_cell){TEXT_CELL, column < row->count ? row->cells[column] : "", NAN};
}

static inline const char *cell_of(const table_row *row, size_t column) {
    return cell_at(row, column).text;
}

uint64_t hash_cell(table_cell cell, uint64_t seed);

/* Returns whether the cell holds a finite number, under either decimal mark. */
bool number_in_cell(table_cell cell, double *value);

size_t count_values(const table_row *row);
size_t count_filled(const table_row *row);

#endif
