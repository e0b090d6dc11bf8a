/* What a command reads: a path, or data in memory. python/topotip/_structs.py has the same layout.
 */
#ifndef APP_READ_SOURCE_H
#define APP_READ_SOURCE_H

#include <stdbool.h>

#include "app/read/table/typed.h"
#include "topotip/memo.h"

/* Writes the next frame, which lasts until the next call, or NULL after the last. False if it could
 * not be read. */
typedef bool frame_stream(void *context, const typed_table **frame);

typedef struct input_source {
    const char *name; /* the path, or what messages call the data */

    /* Each is a frame, unless its rows have times. NULL for a path, a stream or an image. */
    const typed_table *tables;
    size_t table_count;
    /* Or the tables come one at a time, and their rows wait in a scratch file. */
    frame_stream *next_frame;
    void *stream_context;

    /* Of the times that the tables have apart from their columns. */
    const char *time_name;
    const char *time_unit; /* or NULL */
    bool times_are_dates;
    bool prefers_time_column; /* they count only where no column is found to be the time */

    /* A row without any coordinate is a point that a tracker lost, and is left out. */
    bool has_lost_points;
    const char *id_name; /* the column that tracks the points unless the user names one; or NULL */

    topotip_bytes image; /* a NIfTI image in memory; or NULL */
} input_source;

#endif
