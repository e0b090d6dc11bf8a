/* A whole series: the paper's Algorithm 1, with frames in parallel.
 *
 * Each row is topotip_network_create and topotip_transport_solve on one frame, and but for its
 * tracks depends on no other row, so a caller that streams frames gets the same numbers from those
 * two. */
#ifndef TOPOTIP_SERIES_H
#define TOPOTIP_SERIES_H

#include "topotip/indicators.h"
#include "topotip/transport.h"

/* Called after each piece of work, from any thread but never from two at once.
 * Returning false cancels the run. */
typedef bool (*topotip_progress)(void *context, size_t done, size_t total);

/* Which rows to make. All zeros gives a row per frame, measured from the first. */
typedef struct topotip_schedule {
    size_t reference; /* the frame that the others are compared with */
    size_t steps;     /* frames to reconstruct between each two observed ones */
    size_t keyframes; /* if not 0, observe only this many frames and reconstruct the others */
    topotip_progress progress; /* may be NULL */
    void *context;             /* passed to `progress` */
} topotip_schedule;

typedef struct topotip_row {
    double time;
    double tau; /* in [0, 1], with the observed frames evenly spaced */
    bool observed;
    size_t frame;               /* the input frame; if reconstructed, the observed one before */
    double dropped_variance;    /* 0 if observed */
    topotip_stop matching_stop; /* of the solve that a reconstructed frame rests on */
    topotip_network *network;
    topotip_profile profile;
    topotip_transport *transport; /* from the reference, without couplings */
    const size_t *tracks;         /* per bar, a number that its loop keeps from row to row */
} topotip_row;

typedef struct topotip_series {
    size_t row_count;
    const topotip_row *rows; /* in ascending time */
    size_t reference_row;
    double scale;
    size_t threads; /* how many worked; fewer than asked for where memory is short */
} topotip_series;

/* The scale of frames[reference]; if that has no spread, of the first frame that has; else 1. */
TOPOTIP_API topotip_status topotip_series_scale(const topotip_frame *frames, size_t frame_count,
                                                size_t reference, double *scale,
                                                topotip_error *error);

/* `frames` have strictly ascending times and one dimension, and may differ in size. The result is
 * the same, bit for bit, at any number of threads. */
TOPOTIP_API topotip_status topotip_series_run(const topotip_frame *frames, size_t frame_count,
                                              const topotip_schedule *schedule,
                                              const topotip_settings *settings,
                                              topotip_series **series, topotip_error *error);
TOPOTIP_API void topotip_series_free(topotip_series *series);

TOPOTIP_API double topotip_row_value(const topotip_row *row, topotip_indicator indicator);

/* Whether every solve behind the row converged. */
TOPOTIP_API bool topotip_row_converged(const topotip_row *row);

#endif
