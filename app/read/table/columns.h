/* Which columns of a table are its time, its id and its coordinates. */
#ifndef APP_READ_TABLE_COLUMNS_H
#define APP_READ_TABLE_COLUMNS_H

#include <stdint.h>

#include "app/read/table/table.h"

#define NO_COLUMN SIZE_MAX

/* What the user said. Each is a name in any letter case, a number from 1, or NULL. */
typedef struct column_request {
    const char *time, *id, *weights;
    const char *coordinates, *groups; /* several, between commas */
} column_request;

typedef struct column_roles {
    size_t time, id, weight; /* or NO_COLUMN */
    size_t date; /* the column of that name, which gives clock times their day; or NO_COLUMN */
    size_t *coordinates, dimension;
    size_t *groups, group_count; /* in the same allocation as the coordinates */
} column_roles;

/* Only those that the user named. The caller frees roles->coordinates, on failure too. */
bool find_named_columns(const column_list *columns, column_request request, column_roles *roles,
                        topotip_error *error);

/* Makes every column without a role a coordinate. */
void take_all_columns(const column_list *columns, column_roles *roles);

/* As find_named_columns, and the rest by their names and contents. It never guesses where a column
 * might be a label. `square` says that the coordinates are a matrix's columns. */
bool choose_columns(input_table *t, column_request request, bool square, column_roles *roles,
                    topotip_error *error);

/* The table's column names between commas, cut short with "..." if they do not fit. */
typedef struct name_list {
    char text[400];
} name_list;
name_list list_names(char *const *names, size_t count);

#endif
