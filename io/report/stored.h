/* A results folder, read back. The report is drawn from this alone. */
#ifndef IO_REPORT_STORED_H
#define IO_REPORT_STORED_H

#include <jansson.h>

#include "io/cells.h"

/* One group's rows of a table, without the group's own column. */
typedef struct stored_table {
    size_t rows, columns;
    double *numbers; /* rows x columns; NaN where a cell is not a number */
    char *const *names;
    const text_row *body;
} stored_table;

/* The rows from `start` up to `end` of a table. */
typedef struct row_range {
    size_t start, end;
} row_range;

typedef struct stored_frame {
    row_range points, bars, edges;
} stored_frame;

/* The leading columns of these tables, which opening a folder checks. */
enum { TIME_COLUMN };
enum { CURVE_TAU = 1, CURVE_OBSERVED };
enum { POINT_NUMBER = 1, POINT_COORDINATES };
enum { BAR_BIRTH = 3, BAR_DEATH, BAR_TRACK };
enum { EDGE_CYCLE = 1, EDGE_FROM, EDGE_TO };
enum { EVENT_KIND, EVENT_TIME, EVENT_EARLIEST, EVENT_LATEST, EVENT_P_VALUE };

/* A view of one group. */
typedef struct stored_results {
    const json_t *record;
    const char *name; /* NULL without groups */
    stored_table curves, events, bars, edges, points;
    stored_frame *frames; /* per row of the curves */
    size_t dimension, field_column;
} stored_results;

enum { STORED_TABLES = 5 };

typedef struct stored_folder {
    json_t *record;
    stored_results *groups; /* one, where the run had none */
    size_t group_count;
    text_grid grids[STORED_TABLES];
    stored_table tables[STORED_TABLES];
    stored_frame *frames;
} stored_folder;

/* Close the folder on failure too. */
bool open_folder(const char *path, stored_folder *folder, topotip_error *error);
void close_folder(stored_folder *folder);

/* table->columns if there is none of that name. */
size_t column_named(const stored_table *table, const char *name);

/* NaN for a column that the table does not have. */
double number_at(const stored_table *table, size_t row, size_t column);
const char *text_at(const stored_table *table, size_t row, size_t column);

/* The row of `points` that holds a frame's point, or the frame's end if none does. */
size_t find_point(const stored_results *results, size_t frame, double number);

#endif
