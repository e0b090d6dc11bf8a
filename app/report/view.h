/* Stored results with the axes along which their clouds are shown. */
#ifndef APP_REPORT_VIEW_H
#define APP_REPORT_VIEW_H

#include "app/store/stored.h"

enum { MOST_PRINCIPAL_AXES = 3, MOST_COLUMN_AXES = 16, MOST_DRAWN_CYCLES = 20 };

typedef struct range {
    double low, high;
} range;

typedef struct scene {
    stored_results results;
    /* Above two dimensions the principal axes come first. The coordinates' own follow. */
    size_t axis_count, principal_count;
    double *principal;                                     /* principal_count x dimension */
    range extents[MOST_PRINCIPAL_AXES + MOST_COLUMN_AXES]; /* per axis, over all frames */
    range field, deaths;
    size_t point_count, edge_count; /* over all frames */
    size_t strongest;               /* the frame with the most field */
} scene;

/* A scene per group. */
typedef struct album {
    stored_folder folder;
    scene *scenes;
    const scene
        *lead; /* that with the surest event, which the page opens on and the figures show */
} album;

/* Close the album on failure too. */
bool open_album(const char *path, album *a, topotip_error *error);
void close_album(album *a);

/* Of a point of a loaded frame. 0 along an axis that there is not. */
double position(const scene *s, const stored_frame *frame, size_t point, size_t axis);
double field_at(const scene *s, const stored_frame *frame, size_t point);
const char *axis_name(const scene *s, size_t axis);

/* Of a column of the curves. */
range range_over_groups(const album *a, size_t column);

/* What the time axis is called. */
const char *time_name(const scene *s);

/* Grows the range to hold a value that is not NaN. Start from EMPTY_RANGE. */
void include(range *r, double value);
#define EMPTY_RANGE ((range){INFINITY, -INFINITY})

#endif
