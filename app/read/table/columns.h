/* Which columns of a table are its time, its id and its coordinates. */
#ifndef APP_READ_TABLE_COLUMNS_H
#define APP_READ_TABLE_COLUMNS_H

#include "app/options/options.h"
#include "app/read/table/table.h"

/* Only those that the user named. The caller frees roles->coordinates, on failure too. */
bool find_named_columns(const column_list *columns, column_request request, column_roles *roles,
                        topotip_error *error);

/* The same for an array, whose columns have no names to go by. Unless the coordinates are named,
 * every column without a role is one. */
bool choose_array_columns(const column_list *columns, column_request request, column_roles *roles,
                          topotip_error *error);

/* As find_named_columns, and the rest by their names and contents. It never guesses where a column
 * might be a label. */
bool choose_columns(input_table *table, const command_options *options, column_roles *roles,
                    topotip_error *error);

#endif
