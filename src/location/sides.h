/* Which frames stand for the cloud before an event, and which for the cloud after it. */
#ifndef TT_SIDES_H
#define TT_SIDES_H

#include "base/arena.h"
#include "topotip/events.h"

enum { TT_BEFORE, TT_AFTER, TT_SIDES };

/* More would sharpen a score little, and cost time in proportion. */
enum { TT_POOLED_FRAMES = 12 };

/* The first is the one whose points are scored. The others follow, going away from the event. */
typedef struct tt_side_rows {
    const topotip_row *rows[TT_POOLED_FRAMES];
    size_t count;
} tt_side_rows;

/* Writes TT_SIDES of them, each with at least one row. */
topotip_status tt_choose_sides(const topotip_series *series, const topotip_findings *findings,
                               const topotip_event *event, tt_arena *arena, tt_side_rows *sides);

#endif
