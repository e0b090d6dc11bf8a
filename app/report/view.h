/* Stored results with the axes along which their clouds are shown. */
#ifndef APP_REPORT_VIEW_H
#define APP_REPORT_VIEW_H

#include "app/store/stored.h"

enum { MOST_PRINCIPAL_AXES = 3, MOST_COLUMN_AXES = 16, MOST_DRAWN_CYCLES = 20 };

typedef struct range {
    double low, high;
} range;

typedef struct group_view {
    stored_results results;
    /* Above two dimensions the principal axes come first. The coordinates' own follow. */
    size_t axis_count, principal_count;
    double *principal;                                     /* principal_count x dimension */
    range extents[MOST_PRINCIPAL_AXES + MOST_COLUMN_AXES]; /* per axis, over all frames */
    range field, deaths;
    size_t point_count, edge_count; /* over all frames */
    size_t strongest;               /* the frame with the most field */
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

/* As load_stored_frame, for the writers. */
bool load_view_frame(const group_view *view, size_t number, stored_frame *frame);

/* Of a point of a loaded frame. 0 along an axis that there is not. */
double position(const group_view *view, const stored_frame *frame, size_t point, size_t axis);
double field_at(const group_view *view, const stored_frame *frame, size_t point);
const char *axis_name(const group_view *view, size_t axis);

/* Of a column of the curves. */
range range_over_groups(const report_data *report, size_t column);

/* What the time axis is called. */
const char *time_name(const group_view *view);

/* Grows the range to hold a value that is not NaN. Start from EMPTY_RANGE. */
void include(range *r, double value);
#define EMPTY_RANGE ((range){INFINITY, -INFINITY})

#endif
