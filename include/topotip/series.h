/* A whole series: the paper's Algorithm 1, with frames in parallel.
 *
 * Frames are fetched and rows are handed over a few at a time, so memory need not grow with the
 * series. But for its tracks, an observed row is topotip_network_create and topotip_transport_solve
 * on one frame. */
#ifndef TOPOTIP_SERIES_H
#define TOPOTIP_SERIES_H

#include "topotip/indicators.h"
#include "topotip/memo.h"
#include "topotip/moments.h"
#include "topotip/preparation.h"
#include "topotip/transport.h"

/* The most rows in a series, reconstructed ones included. */
#define TOPOTIP_MAX_ROWS 1000000

/* Frames with strictly ascending times of at most 1e300 in magnitude. They are of one kind and
 * dimension, and any sizes. */
typedef struct topotip_source {
    size_t frame_count;
    /* Makes a frame, as by topotip_prepare_frame, for the library to free. It is called more than
     * once for each, and from several threads at once. */
    topotip_status (*load)(const void *context, size_t number, topotip_prepared **frame,
                           topotip_error *error);
    const void *context;
} topotip_source;

/* Of frames in memory, which it borrows. */
TOPOTIP_API topotip_source topotip_array_source(const topotip_frame *frames, size_t frame_count);

enum { TOPOTIP_COVARIANCE_AXES = 3 };

typedef struct topotip_row {
    double time;
    double tau; /* in [0, 1], with the observed frames evenly spaced */
    bool observed;
    size_t frame; /* the input frame; if reconstructed, the observed one before */
    size_t points, cycles;
    double values[TOPOTIP_INDICATORS];
    topotip_profile profile;
    double dropped_variance; /* 0 if observed */
    topotip_stop stop;
    topotip_stop matching_stop; /* of the solve that a reconstructed frame rests on */
    size_t iterations;
    double marginal_error;

    /* The details. Where a sink takes the rows, they may be NULL once it has returned. */
    topotip_prepared *input; /* if reconstructed: NULL, unless by id from the frame before */
    topotip_network *network;
    topotip_transport *transport; /* from the reference, without couplings */

    size_t *tracks; /* per bar, a number that its cycle keeps from row to row */

    /* What the profile leaves out, for coordinates in open space. The distance of the centre from
     * the reference's, in radii; and how differently the two lie, from 0 to 1.4. */
    double shift, turn;
    /* With up to three coordinates, their covariance over its trace. Otherwise zeros. */
    double covariance[TOPOTIP_COVARIANCE_AXES][TOPOTIP_COVARIANCE_AXES];
    topotip_estimate *moments; /* one for each of the series' moments */

    /* One of the details. Per point, its cluster, from 0 by falling mass; TOPOTIP_NONE for a stray.
     */
    size_t *clusters;
} topotip_row;

/* Called after each piece of work, from any thread but never from two at once.
 * Returning false cancels the run. */
typedef bool (*topotip_progress)(void *context, size_t done, size_t total);

/* Given each row in the order of time, from any thread but never from two at once. */
typedef topotip_status (*topotip_sink)(void *context, const topotip_row *row, topotip_error *error);

/* What a series is told where its frames are a signal's windows. All zeros says that they are not.
 */
typedef struct topotip_windowing {
    size_t channels; /* a point is several samples of each, earliest first */
    double overlap;  /* how many windows hold each point: the window over the stride */
} topotip_windowing;

/* Which rows to make, and what becomes of them. All zeros gives a row per frame, measured from the
 * first, and keeps every detail. */
typedef struct topotip_schedule {
    size_t reference; /* the frame that the others are compared with */
    size_t steps; /* to reconstruct between each two frames, or as many as have distinct times */
    size_t keyframes; /* if not 0, observe only this many frames and reconstruct the others */
    topotip_progress progress; /* may be NULL */
    void *context;             /* passed to `progress` */
    topotip_sink sink;         /* may be NULL */
    void *sink_context;
    bool keep_details;        /* even after the sink has had them, as for topotip_all_pairs */
    const topotip_memo *memo; /* may be NULL */
    topotip_windowing windowing;
} topotip_schedule;

typedef struct topotip_series {
    size_t row_count;
    const topotip_row *rows; /* in ascending time */
    size_t reference_row;
    double scale;
    size_t threads;      /* how many worked; fewer than asked for where memory is short */
    size_t recalled;     /* how many rows' solves came from the memo */
    size_t moment_count; /* 0 unless the axes are fixed, or the frames are windows */
    const topotip_moment *moments;
    bool is_trajectory;          /* whether the frames are windows of a signal */
    topotip_windowing windowing; /* the schedule's */
} topotip_series;

/* The scale of the reference; if that has no spread, of the first frame that has; else 1. */
TOPOTIP_API topotip_status topotip_series_scale(topotip_source source, size_t reference,
                                                double *scale, topotip_error *error);

/* Refuses what topotip_series_run would refuse before any work, and otherwise writes how many rows
 * it would make, which is the reference, and how many threads memory allows. */
TOPOTIP_API topotip_status topotip_check_series(topotip_source source,
                                                const topotip_schedule *schedule,
                                                const topotip_settings *settings,
                                                topotip_series *outline, topotip_error *error);

/* The result is the same, bit for bit, at any number of threads and with or without a memo. */
TOPOTIP_API topotip_status topotip_series_run(topotip_source source,
                                              const topotip_schedule *schedule,
                                              const topotip_settings *settings,
                                              topotip_series **series, topotip_error *error);
TOPOTIP_API void topotip_series_free(topotip_series *series);

/* Whether every solve behind the row converged. */
TOPOTIP_API bool topotip_row_converged(const topotip_row *row);

#endif
