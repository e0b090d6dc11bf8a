/* Making frames from what was measured: windows of signals, standardised columns, samples. Each
 * call makes one frame, so that a series can be streamed. */
#ifndef TOPOTIP_PREPARATION_H
#define TOPOTIP_PREPARATION_H

#include "topotip/cloud.h"

/* A frame that owns its arrays. */
typedef struct topotip_prepared {
    topotip_frame frame;
    const size_t *rows; /* per point, ascending: its row in the source frame or window */

    /* Where the points are landmarks; else NULL and 0. Each of the source's rows is within the
     * radius of its landmark, so no birth or death has moved by more than twice that. */
    const size_t *landmark_of_row;
    size_t source_rows;
    double covering_radius;
} topotip_prepared;

TOPOTIP_API void topotip_prepared_free(topotip_prepared *prepared);

/* All zeros only leaves out the points of weight 0, as every preparation does. */
typedef struct topotip_preparation {
    /* Per coordinate, or both NULL. A coordinate becomes (x - mean) / deviation. */
    const double *means, *deviations;
    /* If not 0, a larger frame keeps a uniform sample of this many points. It follows from the seed
     * and the ids, so frames keep the same tracked points, or else from the sorted order. */
    size_t max_points;
    uint64_t seed;
    /* If not 0, a larger frame keeps this many points instead, each the farthest from those before
     * and with the mass of the points that are nearest to it. */
    size_t landmarks;
    const volatile int *cancel; /* the flag of topotip_cancel, or NULL */
} topotip_preparation;

/* The frame may have more than TOPOTIP_MAX_POINTS. A deviation of 0 leaves its column unscaled. */
TOPOTIP_API topotip_status topotip_prepare_frame(const topotip_frame *frame,
                                                 const topotip_preparation *preparation,
                                                 topotip_prepared **prepared, topotip_error *error);

/* Writes each coordinate's mean and standard deviation, by mass. */
TOPOTIP_API topotip_status topotip_cloud_moments(topotip_cloud cloud, double *means,
                                                 double *deviations, topotip_error *error);

/* Channels sampled at even steps. */
typedef struct topotip_signal {
    const double *values; /* length x channels; NaN where a sample is missing */
    const double *times;  /* per sample, or NULL for 0, 1, 2... */
    size_t length, channels;
} topotip_signal;

/* A point is `delays` samples of every channel, `lag` apart and earliest first. A frame is `window`
 * successive points, and starts `stride` points after the one before. Each is at least 1. */
typedef struct topotip_windows {
    size_t delays, lag, window, stride;
} topotip_windows;

/* How many whole windows the signal has. A signal too short for one is bad input. */
TOPOTIP_API topotip_status topotip_count_windows(topotip_signal signal, topotip_windows windows,
                                                 size_t *count, topotip_error *error);

/* The frame's time is that of its last sample. Points with a missing sample are left out, which can
 * leave none. */
TOPOTIP_API topotip_status topotip_window_frame(topotip_signal signal, topotip_windows windows,
                                                size_t number, topotip_prepared **prepared,
                                                topotip_error *error);

#endif
