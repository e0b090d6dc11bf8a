/* A table's columns, and what each is used for. */
#ifndef APP_FRAMES_COLUMNS_H
#define APP_FRAMES_COLUMNS_H

#include <stdint.h>

#include "app/base/failure.h"
#include "app/base/names.h"

typedef struct column_list {
    const char *source; /* the path or name of the table, for messages */
    size_t width;
    char **names;       /* "1", "2" and so on where there is no header */
    const char **units; /* per column, any that a row of units gives; or NULL */
} column_list;

/* Names `width` columns, by their numbers if `names` is NULL. Free the names on failure too. */
bool copy_names(column_list *columns, const char *const *names, size_t width, topotip_error *error);
bool rename_column(column_list *columns, size_t column, const char *name, topotip_error *error);
void free_names(column_list *columns);

#define NO_COLUMN SIZE_MAX

typedef struct column_roles {
    size_t time, id, weight; /* or NO_COLUMN */
    size_t date; /* the column of that name, which gives clock times their day; or NO_COLUMN */
    size_t *coordinates, dimension;
    size_t *groups, group_count; /* in the same allocation as the coordinates */
    bool is_matrix; /* whether the coordinates are distances; collect_columns sets it */
} column_roles;

/* Whether the column is the time, the id, the weight or one of the group's. */
bool describes_points(const column_roles *roles, size_t column);
/* Whether it is one of those, or a coordinate. */
bool has_role(const column_roles *roles, size_t column);

#endif
