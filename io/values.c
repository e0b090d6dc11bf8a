#include "io/values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/dates.h"
#include "io/numbers.h"

typedef struct reader {
    const input_table *table;
    const column_roles *roles;
    table_values *values;
    bool allow_missing;
    char mark;
    topotip_error *error;
} reader;

static bool reject(const reader *r, size_t row, size_t column, const char *problem) {
    const input_table *t = r->table;
    return FAIL(r->error, "%s, line %zu, column \"%s\": \"%.60s\" %s", t->path, t->rows[row].line,
                t->names[column], cell_of(t, row, column), problem);
}

/* The coordinates, and after them the time if there is one. */
static size_t numeric_column(const reader *r, size_t number) {
    return number < r->roles->dimension ? r->roles->coordinates[number] : r->roles->time;
}

/* The first cell that only one decimal mark can read settles it. "1,234" alone does not. */
static bool choose_mark(reader *r) {
    const size_t count = r->roles->dimension + (r->roles->time != NO_COLUMN);
    size_t doubtful_row = 0, doubtful_column = NO_COLUMN;
    bool commas = false, whole = false;
    r->mark = '.';
    for (size_t row = 0; row < r->table->row_count; row++)
        for (size_t k = 0; k < count; k++) {
            const char *cell = cell_of(r->table, row, numeric_column(r, k));
            double value;
            const bool point = parse_number(cell, '.', &value),
                       comma = parse_number(cell, ',', &value);
            if (point != comma) {
                r->mark = point ? '.' : ',';
                return true;
            }
            whole |= k < r->roles->dimension && is_whole_number(cell);
            commas |= point && strchr(cell, ',');
            if (point && strpbrk(cell, ".,") && doubtful_column == NO_COLUMN) {
                doubtful_row = row;
                doubtful_column = numeric_column(r, k);
            }
        }
    /* Semicolons come from places that write 950 and 1.050. */
    const bool doubtful = commas || (whole && r->table->grid.separator == ';');
    return !doubtful || doubtful_column == NO_COLUMN ||
           reject(r, doubtful_row, doubtful_column,
                  "could have a decimal mark or a thousands separator; save the table with commas "
                  "between cells, decimal points and no separators");
}

static bool accept_missing(const reader *r, size_t row, size_t column) {
    return r->allow_missing ||
           reject(r, row, column, "is a missing value; --drop-missing leaves such rows out");
}

static bool read_number(const reader *r, size_t row, size_t column, double *value) {
    const char *cell = cell_of(r->table, row, column);
    if (parse_number(cell, r->mark, value))
        return fabs(*value) <= 1e300 || reject(r, row, column, "is past the limit of 1e300");
    *value = NAN;
    if (is_missing(cell))
        return accept_missing(r, row, column);
    if (looks_like_number(cell))
        return reject(r, row, column, "has another decimal mark than the cells before it");
    return reject(
        r, row, column,
        column == r->roles->time
            ? "is not a finite number, a date like 2024-12-31 or a clock time like 23:59:59"
            : "is not a finite number");
}

/* Returns the first row that the spelling cannot read, or the number of rows. Sets *differs to the
 * first row where it disagrees with `best`. */
static size_t try_spelling(const input_table *t, size_t column, size_t spelling, size_t best,
                           size_t *differs) {
    *differs = t->row_count;
    for (size_t row = 0; row < t->row_count; row++) {
        const char *cell = cell_of(t, row, column);
        double time, other;
        if (is_missing(cell))
            continue;
        if (!parse_date(cell, spelling, &time))
            return row;
        if (*differs == t->row_count && parse_date(cell, best, &other) && time != other)
            *differs = row;
    }
    return t->row_count;
}

/* Adds the column's dates to the times, by the one spelling that reads them all. */
static bool add_dates(const reader *r, size_t column) {
    const size_t rows = r->table->row_count;
    size_t furthest = 0, *best = &r->values->spelling;
    for (size_t spelling = 0; spelling < count_date_spellings(); spelling++) {
        size_t differs;
        const size_t reached = try_spelling(r->table, column, spelling, *best, &differs);
        if (reached == rows && furthest == rows && differs < rows)
            return reject(r, differs, column,
                          "could have the day or the month first; write dates as 2024-12-31");
        *best = reached > furthest ? spelling : *best;
        furthest = reached > furthest ? reached : furthest;
    }
    if (furthest < rows)
        return reject(r, furthest, column, "is not a date like those above it");
    r->values->kind = *best == CLOCK_SPELLING ? TIME_CLOCK : TIME_DATE;
    for (size_t row = 0; row < rows; row++) {
        double seconds;
        const bool present = parse_date(cell_of(r->table, row, column), *best, &seconds);
        if (!present && !accept_missing(r, row, column))
            return false;
        r->values->times[row] += present ? seconds : NAN;
    }
    return true;
}

static bool has_dates(const input_table *t, size_t column) {
    size_t row = 0;
    while (row + 1 < t->row_count && is_missing(cell_of(t, row, column)))
        row++;
    return !looks_like_number(cell_of(t, row, column)) && looks_like_date(cell_of(t, row, column));
}

/* A short step forward over midnight looks like a long one back. */
static bool check_midnight(const reader *r) {
    const double *times = r->values->times;
    for (size_t row = 1; row < r->table->row_count; row++)
        if (times[row - 1] - times[row] > 12 * 3600 && times[row] < times[0])
            return reject(r, row, r->roles->time,
                          "seems to be past midnight; add a date column, or sort the rows by time");
    return true;
}

static bool read_times(const reader *r) {
    const size_t time = r->roles->time, date = r->roles->date;
    if (!has_dates(r->table, time)) {
        for (size_t row = 0; row < r->table->row_count; row++)
            if (!read_number(r, row, time, &r->values->times[row]))
                return false;
        return true;
    }
    if (!add_dates(r, time))
        return false;
    if (r->values->kind != TIME_CLOCK)
        return true;
    return date != NO_COLUMN && date != time ? add_dates(r, date) : check_midnight(r);
}

bool read_values(const input_table *t, const column_roles *roles, bool allow_missing,
                 table_values *values, topotip_error *error) {
    *values = (table_values){.kind = TIME_NUMBER};
    values->times = calloc(t->row_count, sizeof(double));
    values->coordinates = calloc(t->row_count, roles->dimension * sizeof(double));
    if (!values->times || !values->coordinates)
        return OUT_OF_MEMORY(error);
    reader r = {t, roles, values, allow_missing, .error = error};
    if (!choose_mark(&r) || (roles->time != NO_COLUMN && !read_times(&r)))
        return false;
    double *coordinate = values->coordinates;
    for (size_t row = 0; row < t->row_count; row++)
        for (size_t k = 0; k < roles->dimension; k++)
            if (!read_number(&r, row, roles->coordinates[k], coordinate++))
                return false;
    return true;
}

void free_values(table_values *values) {
    free(values->times);
    free(values->coordinates);
}
