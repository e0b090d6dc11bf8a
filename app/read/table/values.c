#include "app/read/table/values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/base/dates.h"
#include "app/base/numbers.h"

static bool reject_cell(const row_reader *r, const table_row *row, size_t column,
                        const char *problem, topotip_error *error) {
    return FAIL(error, "%s, line %zu, column \"%s\": \"%.60s\" %s", r->columns->path, row->line,
                r->columns->names[column], cell_of(row, column), problem);
}

/* The coordinates, and after them the time and the weight, which may be NO_COLUMN. */
static size_t numeric_column(const column_roles *roles, size_t number) {
    return number < roles->dimension    ? roles->coordinates[number]
           : number == roles->dimension ? roles->time
                                        : roles->weight;
}

/* The first cell that only one decimal mark can read settles it. "1,234" alone does not. */
static bool choose_mark(row_reader *r, input_table *t, topotip_error *error) {
    bool commas = false, whole = false, doubtful = false;
    topotip_error doubt;
    const table_row *row;
    for (size_t i = 0; (row = row_of(t, i)); i++)
        for (size_t k = 0; k < r->roles->dimension + 2; k++) {
            const char *cell = cell_of(row, numeric_column(r->roles, k));
            double value;
            const bool marked = strpbrk(cell, ".,") != NULL;
            const bool point = marked && parse_number(cell, '.', &value),
                       comma = marked && parse_number(cell, ',', &value);
            if (point != comma) {
                r->mark = point ? '.' : ',';
                return true;
            }
            whole |= k < r->roles->dimension && is_whole_number(cell);
            commas |= point && strchr(cell, ',');
            if (point && !doubtful)
                doubtful = !reject_cell(
                    r, row, numeric_column(r->roles, k),
                    "could have a decimal mark or a thousands separator; save the "
                    "table with commas between cells, decimal points and no separators",
                    &doubt);
        }
    /* Semicolons come from places that write 950 and 1.050. */
    return !doubtful || !(commas || (whole && t->grid.separator == ';')) ||
           FAIL(error, "%s", doubt.message);
}

/* Returns the first row that the spelling cannot read, or SIZE_MAX. Sets *differs to the first row
 * where it disagrees with `best`, or SIZE_MAX. */
static size_t try_spelling(input_table *t, size_t column, size_t spelling, size_t best,
                           size_t *differs) {
    *differs = SIZE_MAX;
    const table_row *row;
    for (size_t i = 0; (row = row_of(t, i)); i++) {
        const char *cell = cell_of(row, column);
        double time, other;
        if (is_missing(cell))
            continue;
        if (!parse_date(cell, spelling, &time))
            return i;
        if (*differs == SIZE_MAX && parse_date(cell, best, &other) && time != other)
            *differs = i;
    }
    return SIZE_MAX;
}

static bool reject_row(const row_reader *r, input_table *t, size_t number, size_t column,
                       const char *problem, topotip_error *error) {
    const table_row *row = row_of(t, number);
    return row ? reject_cell(r, row, column, problem, error)
               : check_reading(t, error) &&
                     FAIL(error, "%s changed as it was read", r->columns->path);
}

/* The one that reads all of the column's dates. */
static bool choose_spelling(const row_reader *r, input_table *t, size_t column, size_t *best,
                            topotip_error *error) {
    size_t furthest = 0;
    for (size_t spelling = 0; spelling < count_date_spellings(); spelling++) {
        size_t differs;
        const size_t reached = try_spelling(t, column, spelling, *best, &differs);
        if (reached == SIZE_MAX && furthest == SIZE_MAX && differs < SIZE_MAX)
            return reject_row(r, t, differs, column,
                              "could have the day or the month first; write dates as 2024-12-31",
                              error);
        *best = reached > furthest ? spelling : *best;
        furthest = reached > furthest ? reached : furthest;
    }
    return furthest == SIZE_MAX ||
           reject_row(r, t, furthest, column, "is not a date like those above it", error);
}

static bool has_dates(input_table *t, size_t column) {
    const table_row *row;
    for (size_t i = 0; (row = row_of(t, i)); i++)
        if (!is_missing(cell_of(row, column)))
            return !looks_like_number(cell_of(row, column)) &&
                   looks_like_date(cell_of(row, column));
    return false;
}

bool learn_spellings(row_reader *r, input_table *t, topotip_error *error) {
    const size_t time = r->roles->time, date = r->roles->date;
    if (!choose_mark(r, t, error))
        return false;
    if (time == NO_COLUMN || !has_dates(t, time))
        return true;
    if (!choose_spelling(r, t, time, &r->spelling, error))
        return false;
    r->adds_day = r->spelling == CLOCK_SPELLING && date != NO_COLUMN && date != time;
    r->kind = r->spelling == CLOCK_SPELLING && !r->adds_day ? TIME_CLOCK : TIME_DATE;
    return !r->adds_day || choose_spelling(r, t, date, &r->day_spelling, error);
}

static bool accept_missing(const row_reader *r, const table_row *row, size_t column,
                           topotip_error *error) {
    return r->allow_missing ||
           reject_cell(r, row, column, "is a missing value; --drop-missing leaves such rows out",
                       error);
}

static bool read_number(const row_reader *r, const table_row *row, size_t column, double *value,
                        topotip_error *error) {
    const char *cell = cell_of(row, column);
    if (parse_number(cell, r->mark, value))
        return fabs(*value) <= 1e300 ||
               reject_cell(r, row, column, "is past the limit of 1e300", error);
    *value = NAN;
    if (is_missing(cell))
        return accept_missing(r, row, column, error);
    if (is_infinity(cell)) /* as TRex marks an animal that it has lost */
        return r->allow_missing ||
               reject_cell(r, row, column,
                           "is not a finite number; --drop-missing leaves such rows out", error);
    if (looks_like_number(cell))
        return reject_cell(r, row, column, "has another decimal mark than the cells before it",
                           error);
    return reject_cell(
        r, row, column,
        column == r->roles->time
            ? "is not a finite number, a date like 2024-12-31 or a clock time like 23:59:59"
            : "is not a finite number",
        error);
}

static bool add_date(const row_reader *r, const table_row *row, size_t column, size_t spelling,
                     double *time, topotip_error *error) {
    double seconds;
    const bool present = parse_date(cell_of(row, column), spelling, &seconds);
    *time += present ? seconds : NAN;
    return present || accept_missing(r, row, column, error);
}

/* Nanoseconds since 1970 have more digits than a double. */
static bool check_is_distinct(row_reader *r, const table_row *row, double time,
                              topotip_error *error) {
    const long long whole =
        fabs(time) > 0x1p53 ? strtoll(cell_of(row, r->roles->time), NULL, 10) : 0;
    const bool merged = time == r->last_time && whole != r->last_whole;
    r->last_time = time;
    r->last_whole = whole;
    return !merged ||
           reject_cell(
               r, row, r->roles->time,
               "has too many digits to be told from the time before it; subtract the first time",
               error);
}

static bool read_time(row_reader *r, const table_row *row, double *time, topotip_error *error) {
    const size_t column = r->roles->time;
    if (r->kind == TIME_NUMBER)
        return read_number(r, row, column, time, error) && check_is_distinct(r, row, *time, error);
    if (!add_date(r, row, column, r->spelling, time, error) ||
        (r->adds_day && !add_date(r, row, r->roles->date, r->day_spelling, time, error)))
        return false;
    /* A short step forward over midnight looks like a long one back. */
    if (r->kind == TIME_CLOCK && r->last_time - *time > 12 * 3600 && *time < r->first_time)
        return reject_cell(r, row, column,
                           "seems to be past midnight; add a date column, or sort the rows by time",
                           error);
    r->first_time = isnan(r->first_time) ? *time : r->first_time;
    r->last_time = *time;
    return true;
}

/* Sodium is a species, and a treatment may be none. */
static bool is_missing_label(const char *cell, bool is_group) {
    return is_missing(cell) && strcmp(cell, "Na") != 0 &&
           !(is_group && (!strcasecmp(cell, "none") || !strcmp(cell, "-")));
}

/* Joins the cells with '/'. "7.0" becomes "7", as pandas writes both. */
static bool read_label(const row_reader *r, const table_row *row, const size_t *columns,
                       size_t count, buffer *text, const char **label, topotip_error *error) {
    text->size = 0;
    for (size_t k = 0; k < count; k++) {
        const char *cell = cell_of(row, columns[k]), *fraction = cell + strspn(cell, "-0123456789");
        if (is_missing_label(cell, columns == r->roles->groups))
            return accept_missing(r, row, columns[k], error);
        const size_t length =
            strcmp(fraction, ".0") == 0 ? (size_t)(fraction - cell) : strlen(cell);
        if (!extend(text, cell, length, error) || !extend(text, k + 1 < count ? "/" : "", 1, error))
            return false;
    }
    *label = text->data;
    return true;
}

bool read_row(row_reader *r, const table_row *row, input_row *result, topotip_error *error) {
    const column_roles *roles = r->roles;
    *result = (input_row){.weight = 1, .values = r->values, .width = roles->dimension};
    if (roles->time != NO_COLUMN && !read_time(r, row, &result->time, error))
        return false;
    for (size_t k = 0; k < roles->dimension; k++)
        if (!read_number(r, row, roles->coordinates[k], &r->values[k], error))
            return false;
    if (roles->weight != NO_COLUMN && !read_number(r, row, roles->weight, &result->weight, error))
        return false;
    if (result->weight < 0)
        return reject_cell(r, row, roles->weight, "is negative, which a weight cannot be", error);
    return read_label(r, row, &roles->id, roles->id != NO_COLUMN, &r->id, &result->id, error) &&
           read_label(r, row, roles->groups, roles->group_count, &r->group, &result->group, error);
}

bool open_reader(const column_list *columns, const column_roles *roles, bool allow_missing,
                 row_reader *r, topotip_error *error) {
    *r = (row_reader){columns, roles, allow_missing, '.', .first_time = NAN, .last_time = NAN};
    r->values = calloc(roles->dimension + 1, sizeof *r->values);
    return r->values || OUT_OF_MEMORY(error);
}

void free_reader(row_reader *r) {
    free(r->values);
    free(r->id.data);
    free(r->group.data);
}
