#include "app/read/table/guess.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/base/numbers.h"
#include "app/base/units.h"
#include "app/frames/globe.h"
#include "app/read/table/column_names.h"

/* In order of choice. */
const char *const TIME_NAMES[] = {"time", "t", "date", "frame", NULL};

/* Columns that number or label the rows, and so are never coordinates unless asked for. */
static const char *const LABEL_NAMES[] = {
    "",   "unnamed: 0", "index",    "idx",   "row",   "point",    "id",        "label", "#",
    "no", "step",       "particle", "track", "agent", "timestep", "timestamp", NULL};

/* Fewer rows than this are a typed example, in which whole numbers say nothing. */
enum { ROWS_TO_JUDGE = 12 };

/* A column with no number in so many rows is text. */
enum { ROWS_OF_TEXT = 100000 };

static bool is_among(const char *name, const char *const *stems) {
    while (*stems && !has_stem(name, *stems))
        stems++;
    return *stems != NULL;
}

bool is_time_name(const char *name) {
    return is_among(name, TIME_NAMES);
}

static bool is_temperature(const char *name) {
    const char *unit = name + stem_length(name);
    return strpbrk(unit, "KCF") && !strpbrk(unit, "UT"); /* "(K)" or "[°C]", but not "(UTC)" */
}

bool guess_time(const column_list *columns, column_roles *roles, topotip_error *error) {
    for (const char *const *name = TIME_NAMES; *name && roles->time == NO_COLUMN; name++) {
        size_t column;
        if (!look_up(columns, *name, &column, error))
            return false;
        if (column != NO_COLUMN && !has_role(roles, column) &&
            !(has_stem(*name, "t") && is_temperature(columns->names[column])))
            roles->time = column;
    }
    return true;
}

void guess_time_by_unit(const column_list *columns, column_roles *roles) {
    for (size_t column = 0; column < columns->width && roles->time == NO_COLUMN; column++)
        if (is_time_with_unit(columns->names[column]) && !has_role(roles, column))
            roles->time = column;
}

/* Of one row, in the time column and in another that could be it. */
typedef struct time_pair {
    double time, rival;
} time_pair;

/* Whether from one row to another the rival moves while the time stands, or moves against it. */
static bool contradicts(time_pair before, time_pair after, bool ordered) {
    const double step = after.time - before.time, rival_step = after.rival - before.rival;
    return (step == 0 && fabs(rival_step) > 0) || (ordered && step * rival_step < 0);
}

/* The cell's number, NaN if it is missing, or else a hash, which has no order. */
static double key_of(table_cell cell, bool *ordered) {
    if (!isnan(cell.number))
        return cell.number;
    double value;
    if (parse_number(cell.text, '.', &value) || parse_number(cell.text, ',', &value))
        return value;
    *ordered = false;
    if (is_missing(cell.text))
        return NAN;
    return (double)(hash_cell(cell, 0) >> 12); /* a double holds 52 bits */
}

static bool disagree(input_table *table, size_t time, size_t rival) {
    time_pair first = {0}, last = {0};
    for (size_t i = 0; i < ROWS_OF_TEXT; i++) {
        const table_row *row = row_of(table, i);
        if (!row)
            break;
        bool ordered = true;
        time_pair now;
        now.time = key_of(cell_at(row, time), &ordered);
        now.rival = key_of(cell_at(row, rival), &ordered);
        if (i == 0)
            first = now;
        else if (contradicts(first, now, ordered) || contradicts(last, now, ordered))
            return true;
        last = now;
    }
    return false;
}

/* Beside "time", a "T" is something else, and a date gives a clock time its day. */
static bool could_be_time(const char *name, size_t column, const column_roles *roles,
                          bool time_is_number) {
    if (!is_time_name(name) || has_role(roles, column) || has_stem(name, "t"))
        return false;
    return time_is_number || column != roles->date;
}

bool check_rival_times(input_table *table, const column_roles *roles, topotip_error *error) {
    char *const *names = table->columns.names;
    const table_row *first = row_of(table, 0);
    const bool time_is_number = column_type(table, roles->time) == NUMBER_CELL ||
                                (first && looks_like_number(cell_of(first, roles->time)));
    for (size_t rival = 0; rival < table->columns.width; rival++)
        if (could_be_time(names[rival], rival, roles, time_is_number) &&
            disagree(table, roles->time, rival))
            return BAD_INPUT(error,
                             "%s: columns \"%s\" and \"%s\" could each be the time, and they "
                             "divide or order the rows differently; choose with " OPT("time="),
                             table->columns.source, names[roles->time], names[rival]);
    return true;
}

typedef enum content { NO_NUMBERS, ONE_VALUE, WHOLE_NUMBERS, ROW_NUMBERS, FRACTIONS } content;

/* By value, since pandas writes whole numbers as "189.0" once their column has had a gap. */
static content content_of(input_table *table, size_t column) {
    size_t count = 0;
    double first = 0;
    bool varies = false, counts_rows = true;
    for (size_t i = 0;; i++) {
        const table_row *row = row_of(table, i);
        if (!row || (count == 0 && i >= ROWS_OF_TEXT))
            break;
        double value;
        if (!number_in_cell(cell_at(row, column), &value))
            continue;
        if (value != floor(value))
            return FRACTIONS;
        if (count == 0)
            first = value;
        count++;
        varies = varies || value != first;
        counts_rows = counts_rows && value == first + (double)i;
    }
    if (count == 0)
        return NO_NUMBERS;
    if (!varies)
        return ONE_VALUE;
    return counts_rows ? ROW_NUMBERS : WHOLE_NUMBERS;
}

/* x, y, z, u, v or w, perhaps numbered, and perhaps after "v" or a word, as in "position_x".
 * Or a longitude or a latitude. */
static bool is_axis_name(const char *name) {
    if (angle_named(name) != NO_ANGLE)
        return true;
    size_t end = stem_length(name);
    while (end > 0 && strchr("0123456789_", name[end - 1]))
        end--;
    if (end == 0 || !strchr("xyzuvwXYZUVW", name[end - 1]))
        return false;
    if (end == 1)
        return true;
    const bool is_velocity = end == 2 && strchr("vV", name[0]);
    return is_velocity || strchr("_. ", name[end - 2]);
}

size_t count_named_axes(const column_list *columns, const column_roles *roles) {
    size_t count = 0;
    for (size_t k = 0; k < roles->dimension; k++)
        if (is_axis_name(columns->names[roles->coordinates[k]]))
            count++;
    return count;
}

bool is_label_name(const char *name) {
    const size_t length = stem_length(name);
    const bool ends_in_id = length > 3 && strchr("_ .", name[length - 3]) &&
                            strncasecmp(name + length - 2, "id", 2) == 0;
    return ends_in_id || is_among(name, LABEL_NAMES) || is_time_name(name);
}

/* Whole numbers beside real coordinates may be labels, and other measurements beside named axes are
 * seldom meant as more axes. */
static bool check_guess(input_table *table, const column_roles *roles, const content *contents,
                        bool is_signal, topotip_error *error) {
    size_t whole = NO_COLUMN;   /* the first column that may be a label */
    size_t unnamed = NO_COLUMN; /* the first that varies and is not named as an axis */
    const size_t axes = count_named_axes(&table->columns, roles);
    bool has_fractions = false;
    for (size_t k = 0; k < roles->dimension; k++) {
        const size_t column = roles->coordinates[k];
        const content found = contents[column];
        const bool is_axis = is_axis_name(table->columns.names[column]);
        if (found == FRACTIONS)
            has_fractions = true;
        if (whole == NO_COLUMN && (found == ROW_NUMBERS || (found == WHOLE_NUMBERS && !is_axis)))
            whole = column;
        if (unnamed == NO_COLUMN && !is_axis && found != ONE_VALUE)
            unnamed = column;
    }
    const bool stands_out = has_fractions || (axes > 0 && whole == unnamed);
    const name_list names = list_names(table->columns.names, table->columns.width);
    const char *labels =
        is_signal ? "time with " OPT("time=") : "time or id with " OPT("time=") " or " OPT("id=");
    if (whole != NO_COLUMN && stands_out && row_of(table, ROWS_TO_JUDGE - 1))
        return BAD_INPUT(error,
                         "%s: column \"%s\" holds whole numbers, so it may be a label and not a "
                         "coordinate. Name any %s, or the coordinates with " OPT(
                             "columns=") "; the columns are %s",
                         table->columns.source, table->columns.names[whole], labels, names.text);
    if (unnamed != NO_COLUMN && axes >= 2)
        return BAD_INPUT(error,
                         "%s: column \"%s\" may or may not be a coordinate. Name the coordinates "
                         "with " OPT("columns=") ", and any %s; the columns are %s",
                         table->columns.source, table->columns.names[unnamed], labels, names.text);
    return true;
}

static bool is_position_name(const char *name) {
    return strncasecmp(name, "position", 8) == 0 && is_axis_name(name);
}

/* Where a tracker names some columns as the position, among more than four others, those others
 * are what it measured there. */
static bool names_positions(const column_list *columns) {
    size_t count = 0;
    for (size_t column = 0; column < columns->width; column++)
        if (is_position_name(columns->names[column]))
            count++;
    return count >= 2 && columns->width > count + 4;
}

/* The first column of an upper triangle is then empty, and no column of labels. */
static bool lacks_diagonal(input_table *table, size_t column) {
    const table_row *first = row_of(table, 0);
    return first && is_missing(cell_of(first, column));
}

static bool take_candidates(input_table *table, bool square, column_roles *roles, content *contents,
                            topotip_error *error) {
    const column_list *columns = &table->columns;
    const bool positions_only = names_positions(columns);
    /* A matrix's labels can only be in its first column, or in the one after its time. */
    const size_t matrix_labels = roles->time == NO_COLUMN ? 0 : 1;
    for (size_t column = 0; column < columns->width; column++) {
        const char *name = columns->names[column];
        if (describes_points(roles, column) || (positions_only && !is_position_name(name)))
            continue;
        if (is_label_name(name) && (!square || column <= matrix_labels))
            continue;
        contents[column] = square && column > 1 ? FRACTIONS : content_of(table, column);
        if (is_axis_name(name) || contents[column] != NO_NUMBERS ||
            (square && lacks_diagonal(table, column)))
            roles->coordinates[roles->dimension++] = column;
    }
    if (!check_reading(table, error))
        return false;
    if (roles->dimension == 0)
        return BAD_INPUT(
            error, "%s has no coordinates among its columns %s; name them with " OPT("columns="),
            columns->source, list_names(columns->names, columns->width).text);
    return true;
}

bool guess_coordinates(input_table *table, const command_options *options, column_roles *roles,
                       topotip_error *error) {
    const bool square = options->distances;
    content *contents = calloc(table->columns.width + 1, sizeof *contents);
    if (!contents)
        return OUT_OF_MEMORY(error);
    const bool ok = take_candidates(table, square, roles, contents, error) &&
                    (square || check_guess(table, roles, contents, reads_signals(options), error));
    free(contents);
    return ok;
}
