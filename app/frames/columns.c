#include "app/frames/columns.h"

#include <stdlib.h>
#include <string.h>

#include "app/base/limits.h"
#include "app/base/numbers.h"

bool rename_column(column_list *columns, size_t column, const char *name, topotip_error *error) {
    free(columns->names[column]);
    columns->names[column] = strdup(name);
    return columns->names[column] || OUT_OF_MEMORY(error);
}

bool copy_names(column_list *columns, const char *const *names, size_t width,
                topotip_error *error) {
    if (width > MOST_COLUMNS)
        return TOO_LARGE(
            error,
            "%s has %zu columns, past the limit of %d; give each point a row, and keep "
            "their leading principal components",
            columns->source, width, MOST_COLUMNS);
    columns->names = calloc(width + 1, sizeof *columns->names);
    if (!columns->names)
        return OUT_OF_MEMORY(error);
    columns->width = width;
    for (size_t i = 0; i < width; i++) {
        const number_text number = format_count(i + 1);
        if (!rename_column(columns, i, names ? names[i] : number.text, error))
            return false;
    }
    return true;
}

void free_names(column_list *columns) {
    for (size_t i = 0; i < columns->width; i++)
        free(columns->names[i]);
    free(columns->names);
    free(columns->units);
    *columns = (column_list){.source = columns->source};
}

bool describes_points(const column_roles *roles, size_t column) {
    for (size_t k = 0; k < roles->group_count; k++)
        if (roles->groups[k] == column)
            return true;
    return column == roles->time || column == roles->id || column == roles->weight;
}

bool has_role(const column_roles *roles, size_t column) {
    for (size_t k = 0; k < roles->dimension; k++)
        if (roles->coordinates[k] == column)
            return true;
    return describes_points(roles, column);
}
