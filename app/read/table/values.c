#include "app/read/table/values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/base/dates.h"
#include "app/base/escapes.h"
#include "app/base/numbers.h"

static void describe_problem(table_cell cell, const char *problem, topotip_error *error) {
    if (*cell.text || cell.type == TEXT_CELL)
        set_failure(error, TOPOTIP_BAD_INPUT, "\"%.*s\" %s", cut_length(cell.text, 60), cell.text,
                    problem);
    else if (cell.type == DATE_CELL && !isnan(cell.number))
        set_failure(error, TOPOTIP_BAD_INPUT, "%s %s", format_date(cell.number).text, problem);
    else
        set_failure(error, TOPOTIP_BAD_INPUT, "%g %s", isnan(cell.number) ? NAN : cell.number,
                    problem);
}

static void locate_typed_cell(const table_row *row, size_t column, topotip_error *error) {
    const typed_table *table = row->typed;
    if (column < table->matrix_width)
        locate_failure(error, "%s, column %zu (both from 0)", name_row(table, row->line).text,
                       column);
    else
        locate_failure(error, "%s (from 0), column %s", name_row(table, row->line).text,
                       table->columns[column - table->matrix_width].shown_name);
}

bool reject_cell(const row_reader *r, const table_row *row, size_t column, const char *problem,
                 topotip_error *error) {
    const char *name = r->columns->names[column];
    describe_problem(cell_at(row, column), problem, error);
    if (row->made)
        row->made->locate(row->made->context, name, error);
    else if (row->typed)
        locate_typed_cell(row, column, error);
    else
        locate_failure(error, "%s, line %zu, column \"%s\"", r->columns->source, row->line, name);
    return false;
}

static bool accept_missing(const row_reader *r, const table_row *row, size_t column,
                           topotip_error *error) {
    if (r->roles->is_matrix) /* which cannot do without a row */
        return reject_cell(r, row, column, "is a missing value", error);
    return r->allow_missing ||
           reject_cell(r, row, column, "is a missing value" DROP_MISSING_ADVICE, error);
}

/* Trackers such as TRex mark a point that they have lost by infinity. */
static bool accept_infinite(const row_reader *r, const table_row *row, size_t column,
                            topotip_error *error) {
    if (r->roles->is_matrix)
        return reject_cell(r, row, column, "is not a finite number", error);
    return r->allow_missing ||
           reject_cell(r, row, column, "is not a finite number" DROP_MISSING_ADVICE, error);
}

static bool read_number(const row_reader *r, const table_row *row, size_t column, double *value,
                        topotip_error *error) {
    const table_cell cell = cell_at(row, column);
    *value = cell.number;
    const bool is_finite = cell.type == NUMBER_CELL
                               ? isfinite(cell.number)
                               : parse_number(cell.text, r->decimal_mark, value);
    if (is_finite)
        return fabs(*value) <= 1e300 ||
               reject_cell(r, row, column, "is past the limit of 1e300", error);
    *value = NAN;
    if (cell.type == DATE_CELL)
        return reject_cell(r, row, column, "is a date, and not a number", error);
    if (isinf(cell.number) || is_infinity(cell.text))
        return accept_infinite(r, row, column, error);
    if (is_missing(cell.text))
        return accept_missing(r, row, column, error);
    if (looks_like_number(cell.text))
        return reject_cell(r, row, column, "has another decimal mark than the cells before it",
                           error);
    if (column == r->roles->time)
        return reject_cell(
            r, row, column,
            "is not a finite number, a date like 2024-12-31 or a clock time like 23:59:59", error);
    return reject_cell(r, row, column, "is not a finite number", error);
}

/* An entry of a matrix may be left to its mirror image, or be infinite for "never joined". */
static bool read_coordinate(const row_reader *r, const table_row *row, size_t column, double *value,
                            topotip_error *error) {
    const table_cell cell = cell_at(row, column);
    const bool is_number = cell.type == NUMBER_CELL;
    *value = cell.number;
    if (is_number && fabs(*value) <= 1e300) /* nearly every cell of an array */
        return true;
    if (!r->roles->is_matrix)
        return read_number(r, row, column, value, error);
    if (is_number ? isnan(*value) : is_missing(cell.text)) {
        *value = NAN;
        return true;
    }
    if (!is_number && *cell.text != '-' && is_infinity(cell.text))
        *value = INFINITY;
    return *value == INFINITY || read_number(r, row, column, value, error);
}

static bool read_date(const row_reader *r, const table_row *row, size_t column, size_t spelling,
                      double *seconds, topotip_error *error) {
    const table_cell cell = cell_at(row, column);
    if (cell.type == DATE_CELL)
        *seconds = cell.number;
    else if (!parse_date(cell.text, spelling, seconds))
        *seconds = NAN;
    return !isnan(*seconds) || accept_missing(r, row, column, error);
}

/* What a double loses of a time with many digits, such as nanoseconds since 1970. */
static double remainder_of_number(const char *text, double time) {
    if (!(fabs(time) > 1e8) || !*text)
        return 0;
    char *end;
    const long double exact = strtold(text, &end);
    return *end == '\0' ? (double)(exact - time) : 0;
}

/* The same of a date, whose only fraction is that of its seconds. */
static double remainder_of_date(const char *text, double time) {
    const char *clock = strchr(text, ':'), *mark = clock ? strpbrk(clock, ".,") : NULL;
    if (!mark)
        return 0;
    char digits[32];
    snprintf(digits, sizeof digits, "0.%.*s", (int)strspn(mark + 1, "0123456789"), mark + 1);
    return remainder(strtod(digits, NULL) - (time - floor(time)), 1);
}

/* A short step forward over midnight looks like a long one back. */
static bool check_is_same_day(row_reader *r, const table_row *row, double time,
                              topotip_error *error) {
    if (r->last_time - time > 12 * 3600 && time < r->first_time)
        return reject_cell(r, row, r->roles->time,
                           "seems to be past midnight; add a date column, or sort the rows by time",
                           error);
    if (isnan(r->first_time))
        r->first_time = time;
    r->last_time = time;
    return true;
}

static bool read_time(row_reader *r, const table_row *row, input_row *result,
                      topotip_error *error) {
    const size_t column = r->roles->time;
    const table_cell cell = cell_at(row, column);
    double *time = &result->time;
    if (r->time_is_rank || r->stages.is_used) {
        if (!parse_stage(&r->stages, cell.text, time))
            *time = cell.number;
        return !isnan(*time) || accept_missing(r, row, column, error);
    }
    if (r->kind == TIME_NUMBER) {
        if (!read_number(r, row, column, time, error))
            return false;
        result->time_remainder = remainder_of_number(cell.text, *time);
        return true;
    }
    double day = 0;
    if (!read_date(r, row, column, r->time_spelling, time, error) ||
        (r->adds_day && !read_date(r, row, r->roles->date, r->day_spelling, &day, error)))
        return false;
    *time += day;
    result->time_remainder = remainder_of_date(cell.text, *time);
    return r->kind != TIME_CLOCK || check_is_same_day(r, row, *time, error);
}

static bool is_missing_label(table_cell cell, bool is_group) {
    if (cell.type == NUMBER_CELL || cell.type == DATE_CELL)
        return !isfinite(cell.number);
    if (cell.type != TEXT_CELL)
        return *cell.text == '\0';
    /* In a file, sodium is a species, and a treatment may be none. */
    const bool is_group_name =
        !strcmp(cell.text, "NA") || !strcasecmp(cell.text, "none") || !strcmp(cell.text, "-");
    const bool is_name = strcmp(cell.text, "Na") == 0 || (is_group && is_group_name);
    return is_missing(cell.text) && !is_name;
}

static bool append_label(table_cell cell, buffer *label, topotip_error *error) {
    if (cell.type == NUMBER_CELL)
        return extend_text(label, format_number(cell.number).text, error);
    if (cell.type == DATE_CELL)
        return extend_text(label, format_date(cell.number).text, error);
    /* In a file "7.0" is "7", since pandas writes both for one label. */
    const size_t digits = strspn(cell.text, "-0123456789");
    if (cell.type == TEXT_CELL && strcmp(cell.text + digits, ".0") == 0)
        return extend(label, cell.text, digits, error);
    return extend_text(label, cell.text, error);
}

/* A part of a name is quoted as in CSV where it could pass for several. */
static bool append_part(table_cell cell, buffer *label, topotip_error *error) {
    if (!strchr(cell.text, '/') && *cell.text != '"')
        return append_label(cell, label, error);
    bool ok = extend_text(label, "\"", error);
    for (const char *c = cell.text; ok && *c; c++)
        ok = *c == '"' ? extend_text(label, "\"\"", error) : extend(label, c, 1, error);
    return ok && extend_text(label, "\"", error);
}

/* Joins the cells with '/' in `text`. Leaves *label as it is if there are none, or one is missing.
 */
static bool read_label(const row_reader *r, const table_row *row, const size_t *columns,
                       size_t count, buffer *text, const char **label, topotip_error *error) {
    const bool is_group = columns == r->roles->groups;
    text->size = 0;
    for (size_t k = 0; k < count; k++) {
        const table_cell cell = cell_at(row, columns[k]);
        if (!r->has_every_label && is_missing_label(cell, is_group))
            return accept_missing(r, row, columns[k], error);
        const char ending = k + 1 < count ? '/' : '\0';
        const bool ok =
            count > 1 ? append_part(cell, text, error) : append_label(cell, text, error);
        if (!ok || !extend(text, &ending, 1, error))
            return false;
    }
    *label = text->data;
    return true;
}

bool read_row(row_reader *r, const table_row *row, input_row *result, topotip_error *error) {
    const column_roles *roles = r->roles;
    *result =
        (input_row){.weight = 1, .values = r->values, .width = roles->dimension, .line = row->line};
    if (roles->time != NO_COLUMN && !read_time(r, row, result, error))
        return false;
    if (roles->weight != NO_COLUMN && !read_number(r, row, roles->weight, &result->weight, error))
        return false;
    if (result->weight < 0)
        return reject_cell(r, row, roles->weight, "is negative, which a weight cannot be", error);
    const bool is_padding = result->weight == 0 && !roles->is_matrix; /* which may hold anything */
    for (size_t k = 0; k < roles->dimension && !is_padding; k++)
        if (!read_coordinate(r, row, roles->coordinates[k], &r->values[k], error))
            return false;
    if (roles->id != NO_COLUMN && !is_padding &&
        !read_label(r, row, &roles->id, 1, &r->id, &result->id, error))
        return false;
    return read_label(r, row, roles->groups, roles->group_count, &r->group, &result->group, error);
}

bool open_reader(const column_list *columns, const column_roles *roles, bool allow_missing,
                 row_reader *r, topotip_error *error) {
    *r = (row_reader){.columns = columns,
                      .roles = roles,
                      .allow_missing = allow_missing,
                      .decimal_mark = '.',
                      .first_time = NAN,
                      .last_time = NAN,
                      .values = calloc(roles->dimension + 1, sizeof *r->values)};
    return r->values || OUT_OF_MEMORY(error);
}

void free_reader(row_reader *r) {
    free(r->values);
    free(r->id.data);
    free(r->group.data);
}
