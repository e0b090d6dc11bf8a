/* Which rows a series has, before any is computed. */
#ifndef TT_TIMELINE_H
#define TT_TIMELINE_H

#include "base/arena.h"
#include "topotip/series.h"

/* Fewer observed frames cannot show their own noise. They are judged against sampling, for which
 * tracked points are paired, and so their details are kept. */
enum { TT_SHORTEST_SERIES = 12 };

/* Where a row lies: `share` of the way along the gap after observed frame number `gap`. */
typedef struct tt_gap_position {
    size_t gap;
    double share;
} tt_gap_position;

typedef struct tt_timeline {
    size_t row_count, observed_count, reference_row;
    topotip_row *rows;       /* with their time, tau, observed and frame */
    tt_gap_position *places; /* per row */
    size_t *observed_rows;   /* per observed frame */
} tt_timeline;

/* For a schedule that tt_scan_frames has accepted. */
topotip_status tt_plan_timeline(const double *times, size_t frame_count,
                                const topotip_schedule *schedule, tt_arena *arena,
                                tt_timeline *timeline, topotip_error *error);

#endif
