#include "app/read/table/columns.h"

#include <stdlib.h>
#include <string.h>

#include "app/base/numbers.h"
#include "app/read/table/column_names.h"
#include "app/read/table/guess.h"
#include "app/read/table/left_out.h"

/* By its name, or else by its number from 1. */
static bool require(const column_list *columns, const char *wanted, const char *option,
                    size_t *column, topotip_error *error) {
    if (!look_up(columns, wanted, column, error))
        return false;
    const size_t number = is_whole_number(wanted) ? strtoul(wanted, NULL, 10) : 0;
    if (*column == NO_COLUMN && number >= 1 && number <= columns->width)
        *column = number - 1;
    return *column != NO_COLUMN ||
           BAD_INPUT(error, "%s has no column \"%s\" for %s; its columns are %s", columns->source,
                     wanted, option, list_names(columns->names, columns->width).text);
}

/* Cuts the first name off a line of CSV, which it overwrites. Sets *rest to NULL after the last. */
static char *cut_name(char **rest) {
    char *name = *rest + strspn(*rest, " ");
    if (*name != '"') {
        *rest = name;
        strsep(rest, ",");
        for (size_t end = strlen(name); end > 0 && name[end - 1] == ' '; end--)
            name[end - 1] = '\0';
        return name;
    }
    char *from = name + 1, *to = name;
    while (*from && (*from != '"' || from[1] == '"')) {
        *to++ = *from;
        from += *from == '"' ? 2 : 1; /* two quotes stand for one */
    }
    *rest = from;
    strsep(rest, ",");
    *to = '\0';
    return name;
}

/* Appends the columns that a line of CSV names to `chosen`, which is a list of `roles`. */
static bool take_named(const column_list *columns, const char *list, const char *option,
                       const column_roles *roles, size_t *chosen, size_t *count,
                       topotip_error *error) {
    char *names = strdup(list), *rest = names;
    bool ok = names || OUT_OF_MEMORY(error);
    while (ok && rest) {
        const char *name = cut_name(&rest);
        size_t column = NO_COLUMN;
        if (!*name)
            ok = BAD_INPUT(error, "%s \"%s\" has an empty name", option, list);
        else if (!require(columns, name, option, &column, error))
            ok = false;
        else if (has_role(roles, column))
            ok = BAD_INPUT(error, "%s: column \"%s\" is chosen twice", columns->source, name);
        else
            chosen[(*count)++] = column;
    }
    free(names);
    return ok;
}

bool find_named_columns(const column_list *columns, column_request request, column_roles *roles,
                        topotip_error *error) {
    *roles =
        (column_roles){.time = NO_COLUMN,
                       .id = NO_COLUMN,
                       .weight = NO_COLUMN,
                       .date = NO_COLUMN,
                       .coordinates = calloc(2 * columns->width + 1, sizeof *roles->coordinates)};
    if (!roles->coordinates)
        return OUT_OF_MEMORY(error);
    roles->groups = roles->coordinates + columns->width;
    if (request.time && !require(columns, request.time, OPT("time="), &roles->time, error))
        return false;
    if (request.id && !require(columns, request.id, OPT("id="), &roles->id, error))
        return false;
    if (request.weights &&
        !require(columns, request.weights, OPT("weights="), &roles->weight, error))
        return false;
    if (request.groups && !take_named(columns, request.groups, OPT("group="), roles, roles->groups,
                                      &roles->group_count, error))
        return false;
    return !request.coordinates || take_named(columns, request.coordinates, OPT("columns="), roles,
                                              roles->coordinates, &roles->dimension, error);
}

bool choose_array_columns(const column_list *columns, column_request request, column_roles *roles,
                          topotip_error *error) {
    if (!find_named_columns(columns, request, roles, error))
        return false;
    if (request.coordinates)
        return true;
    for (size_t column = 0; column < columns->width; column++)
        if (!describes_points(roles, column))
            roles->coordinates[roles->dimension++] = column;
    return true;
}

/* As "7" and "7.0". */
static bool are_equal_numbers(const char *a, const char *b) {
    double x, y;
    return parse_number(a, '.', &x) && parse_number(b, '.', &y) && x == y;
}

static bool have_same_cells(input_table *table, size_t a, size_t b) {
    const table_row *row;
    for (size_t i = 0; (row = row_of(table, i)); i++) {
        const table_cell left = cell_at(row, a), right = cell_at(row, b);
        const bool are_blank = isnan(left.number) && isnan(right.number);
        if (strcmp(left.text, right.text) != 0 && !are_equal_numbers(left.text, right.text))
            return false;
        if (left.number != right.number && !are_blank)
            return false;
    }
    return true;
}

/* pandas writes a column twice where it is in the index too, as in trackpy's tables. The copy then
 * loses its name, and so is passed over. */
static bool hide_copies_of_index(input_table *table, topotip_error *error) {
    enum { MOST_LEVELS = 4 };
    column_list *columns = &table->columns;
    for (size_t level = 0; level < MOST_LEVELS && level < columns->width; level++) {
        const char *name = columns->names[level];
        size_t copy = level + 1;
        while (copy < columns->width && strcmp(columns->names[copy], name) != 0)
            copy++;
        if (*name && copy < columns->width && have_same_cells(table, level, copy) &&
            !rename_column(columns, copy, "", error))
            return false;
    }
    return true;
}

bool choose_columns(input_table *table, const command_options *options, column_roles *roles,
                    topotip_error *error) {
    const column_request request = options->columns;
    const bool square = options->distances;
    if (!square && !hide_copies_of_index(table, error))
        return false;
    column_list candidates = table->columns;
    if (square) /* a matrix's items may have any names, so only its first column can be the time */
        candidates.width = 1;
    if (!find_named_columns(&table->columns, request, roles, error) ||
        !guess_time(&candidates, roles, error) ||
        !look_up(&candidates, "date", &roles->date, error))
        return false;
    if (reads_signals(options))
        guess_time_by_unit(&candidates, roles);
    const bool guessed_time = !request.time && roles->time != NO_COLUMN;
    if (guessed_time && !square && !check_rival_times(table, roles, error))
        return false;
    return request.coordinates ||
           (guess_coordinates(table, options, roles, error) &&
            (square || check_left_out(table, roles, reads_signals(options), error)));
}
