/* The text that a table gives its points: their ids and their groups. */
#ifndef IO_LABELS_H
#define IO_LABELS_H

#include <stdint.h>

#include "io/table.h"

/* Joins a row's cells in `columns` with '/', for the caller to free. "7.0" becomes "7", as pandas
 * writes both. A missing cell is an error, or leaves *label NULL with `allow_missing`. */
bool read_label(const input_table *t, size_t row, const size_t *columns, size_t count,
                bool allow_missing, char **label, topotip_error *error);

uint64_t hash_label(const char *label);

#endif
