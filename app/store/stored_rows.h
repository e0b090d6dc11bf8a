/* The rows of a table that topotip wrote, one after another. */
#ifndef APP_STORE_STORED_ROWS_H
#define APP_STORE_STORED_ROWS_H

#include "app/base/paths.h"
#include "app/read/table/grid.h"

/* Its group's cell is set apart, so that the columns have the same numbers with and without. */
typedef struct stored_row {
    const char *group; /* as the table spells it; NULL without groups */
    char *const *cells;
    size_t count;
    size_t line;
} stored_row;

/* It points into itself, so do not copy it. */
typedef struct stored_rows {
    path_text path;
    byte_source source;
    text_stream text;
    text_grid grid;
    bool grouped;
    size_t columns; /* like the rows, without the group's */
    stored_row row; /* at first the header */
    size_t place;   /* of that row in the grid */
    bool ended;     /* set by moving past the last row */
} stored_rows;

/* The header must begin with `names`. With `whole`, the grid holds every row at once. Close the
 * rows on failure too. */
bool open_rows(const char *folder, const char *file, const char *names, bool grouped, bool whole,
               stored_rows *rows, topotip_error *error);
void close_rows(stored_rows *rows);
bool next_row(stored_rows *rows, topotip_error *error);

/* NaN unless the cell is a finite number. */
double number_in(const stored_row *row, size_t column);

/* Reads `count` cells of the present row, which must be numbers. */
bool take_numbers(const stored_rows *rows, size_t first, size_t count, double *numbers,
                  topotip_error *error);

#endif
