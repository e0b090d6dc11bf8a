/* What a command reads: a path, or data in memory. python/topotip/_structs.py has the same layout.
 */
#ifndef APP_READ_SOURCE_H
#define APP_READ_SOURCE_H

#include <stdbool.h>

#include "app/read/table/typed.h"
#include "topotip/memo.h"

typedef struct input_source {
    const char *name; /* the path, or what messages call the data */

    /* Each is a frame, unless its rows have times. NULL for a path or an image. */
    const typed_table *tables;
    size_t table_count;
    /* Of the times that the tables have apart from their columns. */
    const char *time_name;
    bool times_are_dates;
    bool prefers_time_column; /* they count only where no column is found to be the time */

    topotip_bytes image; /* a NIfTI image in memory; or NULL */
} input_source;

#endif
