/* Which columns of a table are its time, its id and its coordinates. */
#ifndef IO_COLUMNS_H
#define IO_COLUMNS_H

#include <stdint.h>

#include "io/table.h"

#define NO_COLUMN SIZE_MAX

/* What the user said. Each is a name in any letter case, a number from 1, or NULL. */
typedef struct column_request {
    const char *time, *id;
    const char *coordinates, *groups; /* several, between commas */
} column_request;

typedef struct column_roles {
    size_t time, id; /* or NO_COLUMN */
    size_t date;     /* the column of that name, which gives clock times their day; or NO_COLUMN */
    size_t *coordinates, dimension;
    size_t *groups, group_count; /* in the same allocation as the coordinates */
} column_roles;

/* Never guesses where a column might be a label. The caller frees roles->coordinates, on failure
 * too. */
bool choose_columns(const input_table *t, column_request request, column_roles *roles,
                    topotip_error *error);

/* The table's column names between commas, cut short with "..." if they do not fit. */
typedef struct name_list {
    char text[400];
} name_list;
name_list list_names(char *const *names, size_t count);

#endif
