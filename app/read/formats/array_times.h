/* The times in an array of numbers, of datetime64 or of timedelta64. */
#ifndef APP_READ_FORMATS_ARRAY_TIMES_H
#define APP_READ_FORMATS_ARRAY_TIMES_H

#include "app/read/formats/array.h"

typedef struct array_time {
    double value;     /* dates and durations are in seconds, and NaT is NaN */
    double remainder; /* what the double loses of it */
} array_time;

typedef struct array_times {
    const char *name;
    array_time *items;
    bool are_dates, are_seconds;
    bool are_per_row; /* and not per frame */
} array_times;

/* Fills the items and their kind. Free the items on failure too. */
bool read_array_times(const numpy_array *array, size_t count, array_times *times,
                      topotip_error *error);

#endif
