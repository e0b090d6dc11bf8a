/* Stored results with the axes along which their clouds are shown. */
#ifndef APP_REPORT_VIEW_H
#define APP_REPORT_VIEW_H

#include <math.h>

#include "app/report/cell.h"

enum { MOST_PRINCIPAL_AXES = 3, MOST_DRIVERS = 10 };

typedef struct range {
    double low, high;
} range;

typedef struct group_view {
    stored_results results;
    /* Above two dimensions in open space the principal axes come first. The coordinates' own
     * follow, and the page offers the first few. */
    size_t axis_count, principal_count;
    double *principal;                                     /* principal_count x dimension */
    range extents[MOST_PRINCIPAL_AXES + MOST_COLUMN_AXES]; /* per axis, over all frames */
    bool has_clusters;                                     /* whether any point has one */
    range deaths;
    range pair_scale;               /* of the colours of all pairs */
    size_t point_count, edge_count; /* over all frames */
    size_t field_frame; /* of the leading event's two, or else of all, that with the most field */
    /* Where a figure or the page says why it could not load a frame, since a file_writer cannot. */
    topotip_error *load_failure;
} group_view;

/* A view per group. It points into itself, so do not copy it. */
typedef struct report_data {
    stored_folder folder;
    group_view *views;
    /* That with the surest event, which the page opens on and the figures show. */
    const group_view *lead;
    topotip_error load_failure; /* its status is TOPOTIP_OK until a writer fails so */
} report_data;

/* Close the data on failure too. */
bool open_report_data(const char *path, const volatile int *cancel, report_data *report,
                      topotip_error *error);
void close_report_data(report_data *report);

/* By the surest event, and then by how far the last frame has moved. */
bool has_changed_more(const group_view *view, const group_view *other);

/* In a box, its points are wrapped into the cell. */
typedef struct shown_frame {
    stored_frame stored;
    periodic_cell cell;
} shown_frame;

/* It reports to the view. A frame that failed to load need not be freed, but may be. */
bool load_view_frame(const group_view *view, size_t number, shown_frame *frame);
void free_shown(shown_frame *frame);

/* Of a point of a loaded frame. 0 along an axis that there is not. */
double position(const group_view *view, const shown_frame *frame, size_t point, size_t axis);
double field_at(const group_view *view, const shown_frame *frame, size_t point);
double cluster_at(const group_view *view, const shown_frame *frame, size_t point);

/* As cut_at_faces. */
bool cut_edge(const group_view *view, const shown_frame *frame, const stored_edge *edge,
              double cuts[2][MOST_COLUMN_AXES]);

const char *axis_name(const group_view *view, size_t axis);
const char *coordinate_name(const group_view *view, size_t coordinate);

/* Of a column of the curves. */
range range_over_groups(const report_data *report, size_t column);

/* What the time axis is called. */
const char *time_name(const group_view *view);

const json_t *setting_of(const group_view *view, const char *name);
bool is_set(const group_view *view, const char *flag);

bool is_track_of_event(const group_view *view, double track);

typedef struct driver {
    size_t coordinate;
    double share;
} driver;

/* Writes the largest first, and returns how many. */
size_t leading_drivers(const group_view *view, const stored_event *event,
                       driver drivers[MOST_DRIVERS]);

/* Whether an item is among a share of them that is spread evenly, from the first on. */
static inline bool is_sampled(size_t number, double share) {
    return ceil((double)(number + 1) * share) > ceil((double)number * share);
}

/* Grows the range to hold a value that is not NaN. Start from EMPTY_RANGE. */
void include(range *r, double value);
/* The same for a cell's outline along an axis, if it has one. */
void include_corners(range *r, const periodic_cell *cell, size_t axis);
#define EMPTY_RANGE ((range){INFINITY, -INFINITY})

#endif
