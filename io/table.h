/* A table: the names and the data rows of a grid, without its titles, comments and units. */
#ifndef IO_TABLE_H
#define IO_TABLE_H

#include "io/cells.h"

typedef struct input_table {
    const char *path;
    size_t width;
    char **names; /* "1", "2" and so on where there is no header */
    bool has_header;
    const text_row *rows;
    size_t row_count; /* at least 1 */
    text_grid grid;
} input_table;

/* Free the table on failure too. */
bool read_table(const char *path, input_table *result, topotip_error *error);
void free_table(input_table *t);

/* Empty cells at the end of a row may be left off, and read as "". */
static inline const char *cell_of(const input_table *t, size_t row, size_t column) {
    return column < t->rows[row].count ? t->rows[row].cells[column] : "";
}

#endif
