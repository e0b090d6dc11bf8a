#include "io/values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/dates.h"
#include "io/numbers.h"

typedef struct reader {
    const table *table;
    const column_roles *roles;
    table_values *values;
    bool allow_missing;
    char mark;
    topotip_error *error;
} reader;

static bool reject(const reader *r, size_t row, size_t column, const char *problem) {
    const table *t = r->table;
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
            if (point && strchr(cell, ',') && doubtful_column == NO_COLUMN) {
                doubtful_row = row;
                doubtful_column = numeric_column(r, k);
            }
        }
    return doubtful_column == NO_COLUMN ||
           reject(r, doubtful_row, doubtful_column,
                  "could have a decimal comma or a thousands separator; save the table with "
                  "decimal points and no separators");
}

/* Returns the first row that the spelling cannot read, or the number of rows. Sets *differs to the
 * first row where it disagrees with the times read so far. */
static size_t try_spelling(const reader *r, size_t spelling, size_t *differs) {
    const table *t = r->table;
    *differs = t->row_count;
    for (size_t row = 0; row < t->row_count; row++) {
        const char *cell = cell_of(t, row, r->roles->time);
        double time;
        if (is_missing(cell))
            continue;
        if (!parse_date(cell, spelling, &time))
            return row;
        if (time != r->values->times[row] && *differs == t->row_count)
            *differs = row;
        r->values->times[row] = time;
    }
    return t->row_count;
}

static bool choose_spelling(const reader *r) {
    const size_t rows = r->table->row_count;
    size_t furthest = 0;
    for (size_t spelling = 0; spelling < count_date_spellings(); spelling++) {
        size_t differs;
        const size_t reached = try_spelling(r, spelling, &differs);
        if (reached == rows && furthest == rows && differs < rows)
            return reject(r, differs, r->roles->time,
                          "could have the day or the month first; write dates as 2024-12-31");
        if (reached > furthest) {
            furthest = reached;
            r->values->spelling = spelling;
        }
    }
    r->values->kind = r->values->spelling == CLOCK_SPELLING ? TIME_CLOCK : TIME_DATE;
    return furthest == rows ||
           reject(r, furthest, r->roles->time, "is not a date like those above it");
}

static bool has_dates(const reader *r) {
    size_t row = 0;
    while (row + 1 < r->table->row_count && is_missing(cell_of(r->table, row, r->roles->time)))
        row++;
    const char *cell = cell_of(r->table, row, r->roles->time);
    return !looks_like_number(cell) && looks_like_date(cell);
}

static bool read_cell(const reader *r, size_t row, size_t column, double *value) {
    const char *cell = cell_of(r->table, row, column);
    if (column == r->roles->time && r->values->kind != TIME_NUMBER
            ? parse_date(cell, r->values->spelling, value)
            : parse_number(cell, r->mark, value))
        return fabs(*value) <= 1e300 || reject(r, row, column, "is past the limit of 1e300");
    *value = NAN;
    if (is_missing(cell))
        return r->allow_missing ||
               reject(r, row, column, "is a missing value; --drop-missing leaves such rows out");
    return reject(r, row, column,
                  looks_like_number(cell) ? "has another decimal mark than the cells before it"
                                          : "is not a finite number");
}

bool read_values(const table *t, const column_roles *roles, bool allow_missing,
                 table_values *values, topotip_error *error) {
    *values = (table_values){.kind = TIME_NUMBER};
    values->times = calloc(t->row_count, sizeof(double));
    values->coordinates = calloc(t->row_count, roles->dimension * sizeof(double));
    if (!values->times || !values->coordinates)
        return OUT_OF_MEMORY(error);
    reader r = {t, roles, values, allow_missing, .error = error};
    const bool timed = roles->time != NO_COLUMN;
    if (!choose_mark(&r) || (timed && has_dates(&r) && !choose_spelling(&r)))
        return false;
    for (size_t row = 0; row < t->row_count; row++) {
        if (timed && !read_cell(&r, row, roles->time, &values->times[row]))
            return false;
        for (size_t k = 0; k < roles->dimension; k++)
            if (!read_cell(&r, row, roles->coordinates[k],
                           &values->coordinates[row * roles->dimension + k]))
                return false;
    }
    return true;
}

void free_values(table_values *values) {
    free(values->times);
    free(values->coordinates);
}
