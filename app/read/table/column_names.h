/* Finding a column by its name, whatever the letter case and the unit. */
#ifndef APP_READ_TABLE_COLUMN_NAMES_H
#define APP_READ_TABLE_COLUMN_NAMES_H

#include "app/frames/columns.h"

/* The length of a name without its unit, as in "x (m)", "x [m]" or "x/m". */
size_t stem_length(const char *name);
bool has_stem(const char *name, const char *stem);

/* Sets *column to NO_COLUMN where none has the name, and fails only where two do. */
bool look_up(const column_list *columns, const char *wanted, size_t *column, topotip_error *error);

#endif
