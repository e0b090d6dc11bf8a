/* Writing the cells of our tables. Errors of the stream are found by the caller. */
#ifndef APP_BASE_CSV_H
#define APP_BASE_CSV_H

#include <stdbool.h>
#include <stdio.h>

/* Each after a comma. */
void put_numbers(FILE *file, const double *values, size_t count);
void put_count(FILE *file, size_t count);
/* The cell is empty for SIZE_MAX, which is the library's number for none. */
void put_count_if_any(FILE *file, size_t count);

/* A user's text, escaped, which must not run as a spreadsheet's formula, nor start a comment. */
void put_text(FILE *file, const char *prefix, const char *text, const char *suffix);

/* A row's first cell and its comma; nothing for NULL. */
void put_group(FILE *file, const char *name);

#endif
