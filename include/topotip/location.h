/* Where an event lies: which points changed, along which coordinates, and which feature came or
 * went. docs/where.md has the method and its limits. */
#ifndef TOPOTIP_LOCATION_H
#define TOPOTIP_LOCATION_H

#include "topotip/events.h"

typedef enum topotip_extent {
    TOPOTIP_LOCAL,   /* some points changed, and the rest are as they were */
    TOPOTIP_WHOLE,   /* the whole cloud changed, so no point is significant */
    TOPOTIP_UNCLEAR, /* the frames do not show which */
} topotip_extent;

/* An observed frame beside the event. */
typedef struct topotip_changed_frame {
    size_t row;              /* of the series, which has as many points as these arrays */
    const double *scores;    /* per point: at least 0, and larger where more changed */
    const bool *significant; /* per point, at TOPOTIP_EVENT_LEVEL for both frames together */
    size_t significant_count;
} topotip_changed_frame;

typedef struct topotip_location {
    topotip_extent extent;
    topotip_changed_frame before, after;
    /* Per coordinate, its share of the change, with a sum of 1. Distances have none. */
    size_t share_count;
    const double *shares;
    bool frames_turned; /* so that those are the coordinates of the frame after alone */
    /* The loop or cavity, or else the cluster, that came or went. They are numbered as in whichever
     * of the two rows has more of them, and are otherwise TOPOTIP_NONE. */
    size_t track, cluster;
} topotip_location;

/* Of event `number` of the findings. `source`, `schedule` and `settings` are those that made
 * `series`. It loads at most 24 frames. */
TOPOTIP_API topotip_status topotip_locate_event(const topotip_series *series, topotip_source source,
                                                const topotip_schedule *schedule,
                                                const topotip_settings *settings,
                                                const topotip_findings *findings, size_t number,
                                                topotip_location **location, topotip_error *error);
TOPOTIP_API void topotip_location_free(topotip_location *location);

#endif
