/* Telling a table's header and its first data from titles, comments and units. */
#ifndef APP_READ_TABLE_HEADER_H
#define APP_READ_TABLE_HEADER_H

#include "app/read/table/cells.h"

typedef struct table_start {
    const table_row *header;     /* NULL if there is none */
    const table_row *data;       /* the first row that is surely data; NULL if there is none */
    const table_row *top_header; /* the first of DeepLabCut's rows of names; or NULL */
} table_start;

/* In a table's first block. `square` says that it is a matrix, whose header may be numbers. */
table_start find_table_start(const text_grid *grid, bool square);

/* Without the empty cells at its end. No row is wholly empty. */
size_t used_width(const table_row *row);

/* Whether the row holds text that is not a value, nor a failed one such as "NaN", "inf" or "#N/A".
 * A dash counts as text, since a row of units has them. */
bool has_words(const table_row *row);

/* Whether the cells, after perhaps an empty one, are 0, 1, 2...: pandas's default names. */
bool counts_from_zero(const table_row *row);

#endif
