/* A results folder, read back. The report is drawn from this alone. */
#ifndef APP_STORE_STORED_H
#define APP_STORE_STORED_H

#include <jansson.h>

#include "app/base/scratch.h"
#include "app/store/changes.h"
#include "app/store/stored_rows.h"

/* One group's rows of a table that is held whole, without the group's own column. */
typedef struct stored_table {
    size_t rows, columns;
    double *numbers; /* rows x columns; NaN where a cell is not a number */
    char *const *names;
    stored_row *body;
} stored_table;

/* The leading columns of those tables, which opening a folder checks. */
enum { TIME_COLUMN, CURVE_TAU, CURVE_OBSERVED };
enum { EVENT_KIND, EVENT_TIME, EVENT_EARLIEST, EVENT_LATEST, EVENT_P_VALUE };
enum { DRIVER_EVENT, DRIVER_COORDINATE, DRIVER_SHARE };
enum { BOX_EDGE = 1, BOX_AXIS, BOX_COMPONENT };
enum { SIGNAL_UNTIL = 1, SIGNAL_CHANNEL, SIGNAL_LOW, SIGNAL_HIGH };
enum { WINDOW_START = 1 };

typedef struct stored_bar {
    double dimension, birth, death, track;
} stored_bar;

typedef struct stored_edge {
    size_t cycle, ends[2]; /* which are places among the frame's points */
} stored_edge;

/* What follows a point's coordinates. Its cluster is NaN where it has none. */
enum { POINT_FIELD, POINT_CLUSTER, POINT_EXTRAS };

/* A frame waits in a scratch file. Its arrays are NULL until it is loaded. */
typedef struct stored_frame {
    off_t offset;
    size_t point_count, bar_count, edge_count;
    double *points; /* per point: its coordinates, and then those extras */
    stored_bar *bars;
    stored_edge *edges;
} stored_frame;

enum { BEFORE, AFTER, SIDES };
enum { NO_SCORES = -1 };

/* Where an event is to be seen. */
typedef struct stored_event {
    size_t number;        /* through all the groups */
    size_t frames[SIDES]; /* rows of the curves */
    off_t scores[SIDES];  /* where those frames' wait in the scratch file; or NO_SCORES */
    double track;         /* of its own loop or cavity; or NaN */
} stored_event;

typedef struct stored_score {
    double score;
    bool is_significant;
} stored_score;

/* A view of one group. */
typedef struct stored_results {
    const json_t *record;
    const char *name; /* NULL without groups */
    stored_table curves, events;
    stored_table drivers, boxes, signal, windows; /* without rows where the folder has none */
    stored_frame *frames;                         /* per row of the curves */
    stored_event *located;                        /* per row of the events */
    const scratch_file *scratch;
    size_t dimension;
    /* The matrix of all pairs, at so many evenly spaced rows; 0 without it. */
    size_t paired;
    double *pairs;
} stored_results;

enum {
    CURVES_TABLE,
    EVENTS_TABLE,
    DRIVERS_TABLE,
    BOXES_TABLE,
    SIGNAL_TABLE,
    WINDOWS_TABLE,
    WHOLE_TABLES
};

typedef struct stored_folder {
    json_t *record;
    stored_results *groups; /* one, where the run had none */
    size_t group_count;
    stored_rows files[WHOLE_TABLES];
    stored_table tables[WHOLE_TABLES];
    stored_frame *frames;
    stored_event *located;
    scratch_file scratch;
    const volatile int *cancel; /* may be NULL */
} stored_folder;

/* Whether the folder has finished results that this version reads, and they are as they were
 * written. `record` is what load_record gave. Changes that leave them readable are written. */
bool check_results(const char *path, const json_t *record, const volatile int *cancel,
                   folder_changes *changes, topotip_error *error);

/* It does not look at the checksums. Close the folder on failure too. */
bool open_folder(const char *path, const volatile int *cancel, stored_folder *folder,
                 topotip_error *error);
void close_folder(stored_folder *folder);

/* On success free frame->points, which holds all the arrays. */
bool load_stored_frame(const stored_results *results, size_t number, stored_frame *frame,
                       topotip_error *error);

/* Per point of one of the event's frames, and all 0 where it has none. Free them on failure too. */
bool load_stored_scores(const stored_results *results, const stored_event *event, size_t side,
                        stored_score **scores, topotip_error *error);

/* The row of the curves that is nearest to a time. */
size_t nearest_frame(const stored_results *results, double time);

/* The rows that begin with a value, of a table whose first column ascends. */
stored_table rows_at(const stored_table *table, double value);

/* The row of the curves that a row of `pairs` belongs to. */
static inline size_t paired_row(const stored_results *results, size_t number) {
    return results->paired > 1 ? number * (results->curves.rows - 1) / (results->paired - 1) : 0;
}

/* table->columns if there is none of that name. */
size_t column_named(const stored_table *table, const char *name);

bool has_column(const stored_table *table, const char *name);

/* NaN, or no text, for a column that the table does not have. */
double number_at(const stored_table *table, size_t row, size_t column);
const char *text_at(const stored_table *table, size_t row, size_t column);
double number_named(const stored_table *table, size_t row, const char *name);
const char *text_named(const stored_table *table, size_t row, const char *name);

static inline double time_at(const stored_results *results, size_t row) {
    return number_at(&results->curves, row, TIME_COLUMN);
}

#endif
