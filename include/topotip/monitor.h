/* A series that comes a frame at a time. Each is compared with the first, and gets the row and the
 * warning that topotip_series_run and topotip_find_events would give it. Neither the time nor the
 * memory of a frame grows with their number. */
#ifndef TOPOTIP_MONITOR_H
#define TOPOTIP_MONITOR_H

#include "topotip/events.h"

typedef struct topotip_monitor topotip_monitor;

/* What a frame gave. It lasts until the next push that succeeds. */
typedef struct topotip_reading {
    const topotip_row *row; /* with its details; `tau` is NaN, since it needs the series' end */
    double warning;         /* for topotip_is_alarm */
    size_t moment_count;
    const topotip_moment *moments; /* what the row's are */
} topotip_reading;

/* Copies the settings, and borrows the memo, which may be NULL. With a memo, frames that are pushed
 * again after a stop, or run as a whole series at the end, are not solved again. */
TOPOTIP_API topotip_status topotip_monitor_create(const topotip_settings *settings,
                                                  topotip_windowing windowing,
                                                  const topotip_memo *memo,
                                                  topotip_monitor **monitor, topotip_error *error);

/* The frame must be later than the last. A failure leaves the monitor as it was. One monitor takes
 * one push at a time. */
TOPOTIP_API topotip_status topotip_monitor_push(topotip_monitor *monitor,
                                                const topotip_frame *frame,
                                                topotip_reading *reading, topotip_error *error);

TOPOTIP_API void topotip_monitor_free(topotip_monitor *monitor);

#endif
