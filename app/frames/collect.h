/* The one way into an input's frames: every reader hands over typed rows here. */
#ifndef APP_FRAMES_COLLECT_H
#define APP_FRAMES_COLLECT_H

#include "app/frames/input.h"

/* Whatever is missing is NaN or NULL. */
typedef struct input_row {
    double time, weight;   /* 0 and 1 without such columns */
    double time_remainder; /* by how much the time as written exceeds that double */
    const double *values;
    size_t width;
    const char *id, *group;
    size_t line; /* of a text file; or 0 */
} input_row;

/* Before a file's rows, and again if its columns change. The first call names the series' columns.
 * Later ones must have the same, and their roles are put in the first's order. `time_name` is for a
 * format whose time is not a column, and otherwise NULL. */
bool collect_columns(input_series *series, const column_list *columns, column_roles *roles,
                     const char *time_name, topotip_error *error);

/* Refuses a unit other than that of earlier files. It is a constant text, or NULL for none. */
bool collect_time_unit(input_series *series, const char *unit, topotip_error *error);

/* For a series without a time: the next frame's number. */
double number_frame(input_series *series);

/* `box` is width x width or NULL, and is read at a frame's first row. */
bool collect_row(input_series *series, const input_row *given, const double *box,
                 topotip_error *error);

/* Fails because two times that differ are the same double. */
bool reject_close_times(const input_series *series, double time, topotip_error *error);

/* Refuses a frame of so many rows, or of at least so many unless `complete`, if it is too large. */
bool check_frame_size(const input_series *series, size_t count, size_t width, bool complete,
                      topotip_error *error);

#endif
