#include "app/read/table/spellings.h"

#include <string.h>

#include "app/base/dates.h"
#include "app/base/numbers.h"

#define NO_ROW SIZE_MAX

static const char DOUBTFUL_MARK[] =
    "could have a decimal mark or a thousands separator; save the table with commas between cells, "
    "decimal points and no separators";

static bool reject_row(const row_reader *r, input_table *t, size_t number, size_t column,
                       const char *problem, topotip_error *error) {
    const table_row *row = row_of(t, number);
    if (row)
        return reject_cell(r, row, column, problem, error);
    return check_reading(t, error) &&
           BAD_INPUT(error, "%s changed as it was read", r->columns->source);
}

/* The coordinates, and after them the time and the weight, which may be NO_COLUMN. */
static size_t numeric_column(const column_roles *roles, size_t number) {
    if (number < roles->dimension)
        return roles->coordinates[number];
    return number == roles->dimension ? roles->time : roles->weight;
}

/* What the cells so far show of the decimal mark. */
typedef struct mark_evidence {
    char mark; /* 0 until a cell has settled it */
    /* The first cell such as "1,234", which both marks can read. */
    size_t doubtful_row, doubtful_column;
    bool has_doubtful_comma, has_whole_coordinate;
} mark_evidence;

static void weigh_cell(const char *cell, size_t row, size_t column, mark_evidence *evidence) {
    if (!strpbrk(cell, ".,"))
        return;
    double value;
    const bool fits_point = parse_number(cell, '.', &value);
    const bool fits_comma = parse_number(cell, ',', &value);
    if (fits_point != fits_comma)
        evidence->mark = fits_point ? '.' : ',';
    if (!fits_point || !fits_comma)
        return;
    if (strchr(cell, ','))
        evidence->has_doubtful_comma = true;
    if (evidence->doubtful_row == NO_ROW) {
        evidence->doubtful_row = row;
        evidence->doubtful_column = column;
    }
}

/* A column that was saved as text keeps its decimal points beside the others' commas, and "919.600"
 * then passes for 919,600. It shows by dwarfing every coordinate that has a comma. */
static bool check_marks_agree(const row_reader *r, input_table *t, topotip_error *error) {
    double largest_decimal = 0, largest_grouped = 0;
    size_t grouped_row = NO_ROW, grouped_column = NO_COLUMN;
    const table_row *row;
    for (size_t i = 0; (row = row_of(t, i)); i++)
        for (size_t k = 0; k < r->roles->dimension; k++) {
            const char *cell = cell_of(row, r->roles->coordinates[k]);
            double value, other;
            if (!parse_number(cell, ',', &value))
                continue;
            if (!strchr(cell, '.') || !parse_number(cell, '.', &other)) {
                largest_decimal = fmax(largest_decimal, fabs(value));
            } else if (fabs(value) > largest_grouped) {
                largest_grouped = fabs(value);
                grouped_row = i;
                grouped_column = r->roles->coordinates[k];
            }
        }
    return largest_grouped <= 100 * largest_decimal ||
           reject_row(r, t, grouped_row, grouped_column, DOUBTFUL_MARK, error);
}

/* The first cell that only one decimal mark can read settles it. */
static bool choose_mark(row_reader *r, input_table *t, topotip_error *error) {
    mark_evidence evidence = {.doubtful_row = NO_ROW};
    const table_row *row;
    for (size_t i = 0; (row = row_of(t, i)); i++)
        for (size_t k = 0; k < r->roles->dimension + 2; k++) {
            const size_t column = numeric_column(r->roles, k);
            const char *cell = cell_of(row, column);
            weigh_cell(cell, i, column, &evidence);
            if (evidence.mark) {
                r->decimal_mark = evidence.mark;
                return evidence.mark == '.' || check_marks_agree(r, t, error);
            }
            if (k < r->roles->dimension && is_whole_number(cell))
                evidence.has_whole_coordinate = true;
        }
    /* Semicolons come from places that write 950 and 1.050. */
    const bool may_group =
        evidence.has_doubtful_comma || (evidence.has_whole_coordinate && t->grid.separator == ';');
    if (evidence.doubtful_row == NO_ROW || !may_group)
        return true;
    return reject_row(r, t, evidence.doubtful_row, evidence.doubtful_column, DOUBTFUL_MARK, error);
}

/* Returns the first row that the spelling cannot read. Sets *differs to the first row where it
 * disagrees with `best`. Either may be NO_ROW. */
static size_t try_spelling(input_table *t, size_t column, size_t spelling, size_t best,
                           size_t *differs) {
    *differs = NO_ROW;
    const table_row *row;
    for (size_t i = 0; (row = row_of(t, i)); i++) {
        const char *cell = cell_of(row, column);
        double time, other;
        if (is_missing(cell))
            continue;
        if (!parse_date(cell, spelling, &time))
            return i;
        if (*differs == NO_ROW && parse_date(cell, best, &other) && time != other)
            *differs = i;
    }
    return NO_ROW;
}

/* The one that reads all of the column's dates. */
static bool choose_spelling(const row_reader *r, input_table *t, size_t column, size_t *best,
                            topotip_error *error) {
    size_t furthest = 0, ignored;
    if (r->earlier && r->earlier->has_dates) {
        *best = r->earlier->of_dates;
        if (try_spelling(t, column, *best, *best, &ignored) == NO_ROW)
            return true;
    }
    for (size_t spelling = 0; spelling < count_date_spellings(); spelling++) {
        size_t differs;
        const size_t reached = try_spelling(t, column, spelling, *best, &differs);
        if (reached == NO_ROW && furthest == NO_ROW && differs != NO_ROW)
            return reject_row(r, t, differs, column,
                              "could have the day or the month first; write dates as 2024-12-31",
                              error);
        if (reached > furthest) {
            *best = spelling;
            furthest = reached;
        }
    }
    return furthest == NO_ROW ||
           reject_row(r, t, furthest, column, "is not a date like those above it", error);
}

/* "" if the column has no text but that of missing values. */
static const char *first_text(input_table *t, size_t column) {
    const table_row *row;
    for (size_t i = 0; (row = row_of(t, i)); i++)
        if (!is_missing(cell_of(row, column)))
            return cell_of(row, column);
    return "";
}

static bool learn_stages(row_reader *r, input_table *t, topotip_error *error) {
    const size_t column = r->roles->time;
    size_t first = NO_ROW;
    const table_row *row;
    for (size_t i = 0; (row = row_of(t, i)); i++) {
        const char *label = cell_of(row, column);
        if (is_missing(label))
            continue;
        first = first == NO_ROW ? i : first;
        if (add_stage(&r->stages, label))
            continue;
        if (i == first || looks_like_number(label)) /* then the first is a damaged number */
            return reject_row(r, t, first, column,
                              "is not a finite number, a date like 2024-12-31, a clock time like "
                              "23:59:59 or a label with one number like E8.5",
                              error);
        return reject_cell(r, row, column,
                           "differs from the times above it in more than a number, so their order "
                           "is not known; give the times as numbers",
                           error);
    }
    return true;
}

/* Whether the numbers in an ordered list of labels rise along it. */
static bool ranks_are_stages(const input_table *t, size_t column) {
    if (!t->typed)
        return false;
    const char *const *labels = t->typed->columns[column - t->typed->matrix_width].labels;
    stage_form form = {0};
    for (const char *const *label = labels; *label; label++)
        if (!add_stage(&form, *label))
            return false;
    double last = -INFINITY;
    for (const char *const *label = labels; *label; label++) {
        double time;
        if (!parse_stage(&form, *label, &time) || time <= last)
            return false;
        last = time;
    }
    return true;
}

static bool learn_time(row_reader *r, input_table *t, topotip_error *error) {
    const size_t time = r->roles->time, date = r->roles->date;
    const cell_type type = column_type(t, time);
    if (type == DATE_CELL) {
        r->kind = TIME_DATE;
        r->time_spelling = ISO_SPELLING;
        return true;
    }
    const char *first = first_text(t, time);
    if (looks_like_number(first))
        return true;
    if (!looks_like_date(first)) {
        if (type == RANK_CELL && !ranks_are_stages(t, time)) {
            r->time_is_rank = true;
            return true;
        }
        return learn_stages(r, t, error);
    }
    if (!choose_spelling(r, t, time, &r->time_spelling, error))
        return false;
    const bool is_clock = r->time_spelling == CLOCK_SPELLING;
    r->adds_day = is_clock && date != NO_COLUMN && date != time;
    r->kind = is_clock && !r->adds_day ? TIME_CLOCK : TIME_DATE;
    return !r->adds_day || choose_spelling(r, t, date, &r->day_spelling, error);
}

static bool has_numbers_as_text(const row_reader *r, const input_table *t) {
    for (size_t k = 0; k < r->roles->dimension + 2; k++) {
        const size_t column = numeric_column(r->roles, k);
        if (column != NO_COLUMN && column_type(t, column) != NUMBER_CELL)
            return true;
    }
    return false;
}

bool learn_spellings(row_reader *r, input_table *t, const input_series *series,
                     topotip_error *error) {
    r->earlier = series->live ? &series->live->spelling : NULL;
    if (!has_numbers_as_text(r, t))
        return true;
    return choose_mark(r, t, error) && (r->roles->time == NO_COLUMN || learn_time(r, t, error));
}

bool collect_spellings(row_reader *r, input_series *series, topotip_error *error) {
    if (series->source > 0 && series->kind != r->kind)
        return BAD_INPUT(
            error, "%s and %s differ in whether their times are numbers, dates or clock times",
            series->sources.paths[0], r->columns->source);
    if (series->source > 0 && !align_stages(&series->stages, &r->stages))
        return BAD_INPUT(error,
                         "the times of %s and %s differ in more than a number, so their order is "
                         "not known; give them as numbers",
                         series->sources.paths[0], r->columns->source);
    if (r->earlier && r->earlier->stages.is_used && !align_stages(&r->earlier->stages, &r->stages))
        return BAD_INPUT(error,
                         "%s: its times differ from the earlier ones in more than a number; give "
                         "them as numbers",
                         r->columns->source);
    series->kind = r->kind;
    series->spelling =
        r->adds_day ? r->day_spelling : r->time_spelling; /* as a user would give one */
    series->stages = r->stages;
    return true;
}
