#include "app/read/table/columns.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "app/base/numbers.h"

/* In order of choice. */
static const char *const TIME_NAMES[] = {"time", "t", "date", "frame", NULL};

/* Columns that number or label the rows, and so are never coordinates unless asked for. */
static const char *const LABEL_NAMES[] = {
    "",   "unnamed: 0", "index",    "idx",   "row",   "point",    "id",        "label", "#",
    "no", "step",       "particle", "track", "agent", "timestep", "timestamp", NULL};

/* Fewer rows than this are a typed example, in which whole numbers say nothing. */
enum { ROWS_TO_JUDGE = 12 };

/* A column with no number in so many rows is text. */
enum { ROWS_OF_TEXT = 100000 };

/* The length of a name without its unit, as in "x (m)", "x [m]" or "x/m". */
static size_t stem_length(const char *name) {
    size_t length = strcspn(name, "([/");
    while (length > 0 && name[length - 1] == ' ')
        length--;
    return length > 0 ? length : strlen(name);
}

static bool has_stem(const char *name, const char *stem) {
    return stem_length(name) == strlen(stem) && strncasecmp(name, stem, strlen(stem)) == 0;
}

static bool is_among(const char *name, const char *const *stems) {
    while (*stems && !has_stem(name, *stems))
        stems++;
    return *stems != NULL;
}

/* How well a column answers to `wanted`: 3 exactly, 2 but for letter case, 1 but for its unit. */
static int match_quality(const char *name, const char *wanted) {
    return strcmp(name, wanted) == 0       ? 3
           : strcasecmp(name, wanted) == 0 ? 2
                                           : has_stem(name, wanted);
}

/* Sets *column to NO_COLUMN where none has the name, and fails only where two do. */
static bool look_up(const column_list *t, const char *wanted, size_t *column,
                    topotip_error *error) {
    int best = 0;
    size_t rival = NO_COLUMN;
    *column = NO_COLUMN;
    for (size_t i = 0; i < t->width; i++) {
        const int quality = match_quality(t->names[i], wanted);
        if (quality > best) {
            best = quality;
            *column = i;
            rival = NO_COLUMN;
        } else if (quality == best && best > 0) {
            rival = i;
        }
    }
    return rival == NO_COLUMN ||
           BAD_INPUT(error, "%s: columns %zu and %zu are both named \"%s\"; choose by number",
                     t->source, *column + 1, rival + 1, wanted);
}

static bool require(const column_list *t, const char *wanted, const char *option, size_t *column,
                    topotip_error *error) {
    if (!look_up(t, wanted, column, error))
        return false;
    const size_t number = is_whole_number(wanted) ? strtoul(wanted, NULL, 10) : 0;
    if (*column == NO_COLUMN && number >= 1 && number <= t->width)
        *column = number - 1;
    return *column != NO_COLUMN ||
           BAD_INPUT(error, "%s has no column \"%s\" for %s; its columns are %s", t->source, wanted,
                     option, list_names(t->names, t->width).text);
}

static bool describes_points(const column_roles *roles, size_t column) {
    for (size_t k = 0; k < roles->group_count; k++)
        if (roles->groups[k] == column)
            return true;
    return column == roles->time || column == roles->id || column == roles->weight;
}

static bool has_role(const column_roles *roles, size_t column) {
    for (size_t k = 0; k < roles->dimension; k++)
        if (roles->coordinates[k] == column)
            return true;
    return describes_points(roles, column);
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

static bool take_named(const column_list *t, const char *list, const char *option,
                       const column_roles *roles, size_t *columns, size_t *count,
                       topotip_error *error) {
    char *names = strdup(list), *rest = names;
    bool ok = names || OUT_OF_MEMORY(error);
    while (ok && rest) {
        const char *name = cut_name(&rest);
        size_t column = NO_COLUMN;
        if (!*name)
            ok = BAD_INPUT(error, "%s \"%s\" has an empty name", option, list);
        else if (!require(t, name, option, &column, error))
            ok = false;
        else if (has_role(roles, column))
            ok = BAD_INPUT(error, "%s: column \"%s\" is chosen twice", t->source, name);
        else
            columns[(*count)++] = column;
    }
    free(names);
    return ok;
}

static bool is_temperature(const char *name) {
    const char *unit = name + stem_length(name);
    return strpbrk(unit, "KCF") && !strpbrk(unit, "UT"); /* "(K)" or "[°C]", but not "(UTC)" */
}

static bool find_time(const column_list *t, column_roles *roles, topotip_error *error) {
    for (const char *const *name = TIME_NAMES; *name && roles->time == NO_COLUMN; name++) {
        size_t column;
        if (!look_up(t, *name, &column, error))
            return false;
        if (column != NO_COLUMN && !has_role(roles, column) &&
            !(has_stem(*name, "t") && is_temperature(t->names[column])))
            roles->time = column;
    }
    return true;
}

/* Whether from one row to another the rival moves while the time stands, or moves against it. */
static bool contradicts(const double before[2], const double after[2], bool ordered) {
    const double step = after[0] - before[0], rival_step = after[1] - before[1];
    return (step == 0 && fabs(rival_step) > 0) || (ordered && step * rival_step < 0);
}

/* The cell's number, NaN if it is missing, or else a hash, which has no order. */
static double key_of(table_cell typed, bool *ordered) {
    if (!isnan(typed.number))
        return typed.number;
    const char *cell = typed.text;
    double value;
    if (parse_number(cell, '.', &value) || parse_number(cell, ',', &value))
        return value;
    *ordered = false;
    return is_missing(cell) ? NAN : (double)(XXH3_64bits(cell, strlen(cell)) >> 12);
}

static bool disagree(input_table *t, size_t time, size_t rival) {
    double first[2], last[2], now[2];
    const table_row *row;
    for (size_t i = 0; i < ROWS_OF_TEXT && (row = row_of(t, i)); i++) {
        bool ordered = true;
        now[0] = key_of(cell_at(row, time), &ordered);
        now[1] = key_of(cell_at(row, rival), &ordered);
        if (i == 0)
            memcpy(first, now, sizeof now);
        else if (contradicts(first, now, ordered) || contradicts(last, now, ordered))
            return true;
        memcpy(last, now, sizeof now);
    }
    return false;
}

/* A time that was chosen by its name must agree with the other columns that could be one. Beside
 * "time", a "T" is something else, and a date gives a clock time its day. */
static bool check_rival_times(input_table *t, const column_roles *roles, topotip_error *error) {
    char *const *names = t->columns.names;
    const table_row *first = row_of(t, 0);
    const bool numeric = column_type(t, roles->time) == NUMBER_CELL ||
                         (first && looks_like_number(cell_of(first, roles->time)));
    for (size_t rival = 0; rival < t->columns.width; rival++)
        if (is_among(names[rival], TIME_NAMES) && !has_role(roles, rival) &&
            !has_stem(names[rival], "t") && (numeric || rival != roles->date) &&
            disagree(t, roles->time, rival))
            return BAD_INPUT(error,
                             "%s: columns \"%s\" and \"%s\" could each be the time, and they "
                             "divide or order the rows differently; choose with " OPT("time="),
                             t->columns.source, names[roles->time], names[rival]);
    return true;
}

typedef enum content { NO_NUMBERS, ONE_VALUE, WHOLE_NUMBERS, ROW_NUMBERS, FRACTIONS } content;

/* Returns whether the cell holds a finite number, under either decimal mark. */
static bool number_in_cell(table_cell cell, double *value) {
    *value = cell.number;
    if (cell.type == NUMBER_CELL)
        return isfinite(cell.number);
    return (strchr(cell.text, '.') && parse_number(cell.text, '.', value)) ||
           parse_number(cell.text, ',', value);
}

/* By value, since pandas writes whole numbers as "189.0" once their column has had a gap. */
static content content_of(input_table *t, size_t column) {
    size_t count = 0;
    double first = 0, value;
    bool varies = false, counts_rows = true;
    const table_row *row;
    for (size_t i = 0; (row = row_of(t, i)) && (count > 0 || i < ROWS_OF_TEXT); i++) {
        if (!number_in_cell(cell_at(row, column), &value))
            continue;
        if (value != floor(value))
            return FRACTIONS;
        first = count++ == 0 ? value : first;
        varies |= value != first;
        counts_rows &= value == first + (double)i;
    }
    return count == 0    ? NO_NUMBERS
           : !varies     ? ONE_VALUE
           : counts_rows ? ROW_NUMBERS
                         : WHOLE_NUMBERS;
}

/* x, y, z, u, v or w, perhaps numbered, and perhaps after "v" or a word, as in "position_x". */
static bool is_axis_name(const char *name) {
    size_t end = stem_length(name);
    while (end > 0 && strchr("0123456789_", name[end - 1]))
        end--;
    return end > 0 && strchr("xyzuvwXYZUVW", name[end - 1]) &&
           (end == 1 || strchr("_. ", name[end - 2]) || (end == 2 && strchr("vV", *name)));
}

static bool is_label_name(const char *name) {
    const size_t length = stem_length(name);
    const bool ends_in_id = length > 3 && strchr("_ .", name[length - 3]) &&
                            strncasecmp(name + length - 2, "id", 2) == 0;
    return ends_in_id || is_among(name, LABEL_NAMES) || is_among(name, TIME_NAMES);
}

/* Whole numbers beside real coordinates may be labels, and other measurements beside named axes are
 * seldom meant as more axes. */
static bool check_guess(input_table *t, const column_roles *roles, const content *contents,
                        topotip_error *error) {
    size_t whole = NO_COLUMN, unnamed = NO_COLUMN, axes = 0;
    bool fractions = false;
    for (size_t k = roles->dimension; k-- > 0;) {
        const size_t column = roles->coordinates[k];
        const content found = contents[column];
        const bool axis = is_axis_name(t->columns.names[column]);
        axes += axis;
        fractions |= found == FRACTIONS;
        whole = found == ROW_NUMBERS || (found == WHOLE_NUMBERS && !axis) ? column : whole;
        unnamed = !axis && found != ONE_VALUE ? column : unnamed;
    }
    const name_list names = list_names(t->columns.names, t->columns.width);
    if (whole != NO_COLUMN && (fractions || (axes > 0 && whole == unnamed)) &&
        row_of(t, ROWS_TO_JUDGE - 1))
        return BAD_INPUT(error,
                         "%s: column \"%s\" holds whole numbers, so it may be a time or an id and "
                         "not a coordinate. Say which with " OPT("time=") ", " OPT(
                             "id=") " or " OPT("columns=") "; the columns are %s",
                         t->columns.source, t->columns.names[whole], names.text);
    if (unnamed != NO_COLUMN && axes >= 2)
        return BAD_INPUT(error,
                         "%s: column \"%s\" may or may not be a coordinate. Name the coordinates "
                         "with " OPT("columns=") ", and any time or id with " OPT(
                             "time=") " or " OPT("id=") "; the columns are %s",
                         t->columns.source, t->columns.names[unnamed], names.text);
    return true;
}

static bool is_position_name(const char *name) {
    return strncasecmp(name, "position", 8) == 0 && is_axis_name(name);
}

/* Where a tracker names some columns as the position, the others are what it measured there. */
static bool names_positions(const column_list *columns) {
    size_t count = 0;
    for (size_t column = 0; column < columns->width; column++)
        count += is_position_name(columns->names[column]);
    return count >= 2 && columns->width > count + 4;
}

/* Every column of numbers that is not plainly a label. An axis with no numbers is taken too, so
 * that what is wrong with it gets reported. */
static bool take_the_rest(input_table *t, bool square, column_roles *roles, topotip_error *error) {
    const column_list *columns = &t->columns;
    const bool positions = names_positions(columns);
    content *contents = calloc(columns->width + 1, sizeof *contents);
    for (size_t column = 0; contents && column < columns->width; column++) {
        const char *name = columns->names[column];
        if (describes_points(roles, column) || (positions && !is_position_name(name)) ||
            (is_label_name(name) && (!square || column <= (roles->time != NO_COLUMN))))
            continue;
        contents[column] = square && column > 1 ? FRACTIONS : content_of(t, column);
        if (is_axis_name(name) || contents[column] != NO_NUMBERS)
            roles->coordinates[roles->dimension++] = column;
    }
    const bool ok =
        (contents || OUT_OF_MEMORY(error)) && check_reading(t, error) &&
        (roles->dimension > 0 ||
         BAD_INPUT(error,
                   "%s has no coordinates among its columns %s; name them with " OPT("columns="),
                   columns->source, list_names(columns->names, columns->width).text)) &&
        (square || check_guess(t, roles, contents, error));
    free(contents);
    return ok;
}

void take_all_columns(const column_list *columns, column_roles *roles) {
    for (size_t column = 0; column < columns->width; column++)
        if (!describes_points(roles, column))
            roles->coordinates[roles->dimension++] = column;
}

bool find_named_columns(const column_list *t, column_request request, column_roles *roles,
                        topotip_error *error) {
    *roles = (column_roles){NO_COLUMN, NO_COLUMN, NO_COLUMN, NO_COLUMN,
                            .coordinates = calloc(2 * t->width + 1, sizeof *roles->coordinates)};
    if (!roles->coordinates)
        return OUT_OF_MEMORY(error);
    roles->groups = roles->coordinates + t->width;
    return (!request.time || require(t, request.time, OPT("time="), &roles->time, error)) &&
           (!request.id || require(t, request.id, OPT("id="), &roles->id, error)) &&
           (!request.weights ||
            require(t, request.weights, OPT("weights="), &roles->weight, error)) &&
           (!request.groups || take_named(t, request.groups, OPT("group="), roles, roles->groups,
                                          &roles->group_count, error)) &&
           (!request.coordinates || take_named(t, request.coordinates, OPT("columns="), roles,
                                               roles->coordinates, &roles->dimension, error));
}

bool choose_columns(input_table *t, column_request request, bool square, column_roles *roles,
                    topotip_error *error) {
    column_list leading = t->columns; /* a matrix's items may have any names */
    leading.width = square ? 1 : leading.width;
    return find_named_columns(&t->columns, request, roles, error) &&
           find_time(&leading, roles, error) && look_up(&leading, "date", &roles->date, error) &&
           (request.time || square || roles->time == NO_COLUMN ||
            check_rival_times(t, roles, error)) &&
           (request.coordinates || take_the_rest(t, square, roles, error));
}
