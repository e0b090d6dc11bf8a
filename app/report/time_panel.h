/* Panels over time, in SVG: curves, and the events above them. */
#ifndef APP_REPORT_TIME_PANEL_H
#define APP_REPORT_TIME_PANEL_H

#include "app/report/svg.h"

/* Rows of the curves, from the first to the last. */
typedef struct row_span {
    size_t first, last;
} row_span;

static inline row_span all_rows(const group_view *view) {
    return (row_span){0, view->results.curves.rows - 1};
}

range times_of(const group_view *view, row_span rows);
bool is_dated(const group_view *view);
bool has_reconstructed_frames(const group_view *view);

/* These add to a list of names what it lacks, and return its new length: one curve, or those that
 * the events rest on until there are `most`. */
size_t add_curve(const stored_results *results, const char *name, const char **names, size_t count);
size_t add_evidence(const stored_results *results, const char **names, size_t count, size_t most);

/* What a curve is called along an axis. */
const char *curve_label(const char *name);

/* That holds a curve and any band. */
range curve_range(const group_view *view, const char *name, row_span rows);
/* A point of a polyline. */
void put_vertex(const panel *p, const stored_table *curves, size_t row, size_t column);
/* Returns whether it has a band. */
bool draw_curve(const panel *p, const group_view *view, const char *name, row_span rows);

/* The room that draw_events takes above a panel. */
double events_height(const group_view *view);
/* A numbered bar above the panel for each, and a line through it for each step. */
void draw_events(const panel *p, const group_view *view);

#endif
