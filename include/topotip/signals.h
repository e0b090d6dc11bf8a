/* From a raw signal to a verdict, with no delay or window to guess. docs/signals.md has the method.
 *
 * topotip_plan_signal chooses the windows. Run them as a series, made by topotip_window_frame and
 * with the plan's `windowing` in the schedule, and give that to topotip_find_signal_events. */
#ifndef TOPOTIP_SIGNALS_H
#define TOPOTIP_SIGNALS_H

#include "topotip/events.h"

enum { TOPOTIP_WINDOW_LENGTHS = 3 };

/* A sample of so many of a window's points shows its loop, in a few milliseconds. */
enum { TOPOTIP_SIGNAL_POINTS = 200 };

/* In the signal's own time: of a window's first sample, its middle one and its last. */
typedef struct topotip_window_times {
    double start, middle, end;
} topotip_window_times;

/* A time at which the signal's short stretches stop resembling those before. */
typedef struct topotip_waveform_change {
    double time, earliest, latest;
    double p_value; /* allowing for all the times and lengths searched */
    /* In samples, where there is a plain cycle on each side and its period differs; else 0. */
    size_t period_before, period_after;
} topotip_waveform_change;

typedef struct topotip_signal_plan {
    size_t period; /* of the signal's cycle, in samples; 0 if it shows none */
    bool is_spiky; /* whether a few samples carry most of a window's spread */
    topotip_windows windows;
    topotip_windowing windowing;
    size_t length_count, lengths[TOPOTIP_WINDOW_LENGTHS]; /* of the windows that were tried */
    size_t window_count;
    const topotip_window_times *times; /* per window */
    size_t change_count;
    const topotip_waveform_change *changes; /* in order of time */
} topotip_signal_plan;

/* What is asked of a plan. */
typedef struct topotip_signal_request {
    topotip_windows windows;         /* a member that is 0 is chosen */
    topotip_preparation preparation; /* of each window that is tried; without means */
    bool standardize;                /* whether those have the first one's unit spread */
} topotip_signal_request;

/* Runs a series for each length that it tries. A signal too short for two windows is bad input. */
TOPOTIP_API topotip_status topotip_plan_signal(topotip_signal signal,
                                               const topotip_signal_request *request,
                                               const topotip_settings *settings,
                                               topotip_signal_plan **plan, topotip_error *error);
TOPOTIP_API void topotip_signal_plan_free(topotip_signal_plan *plan);

/* As topotip_find_events, with the plan's changes of waveform among the events. The p-values allow
 * for the lengths that were tried, and the dates are in the signal's own time. A plan of NULL
 * adds none of that. */
TOPOTIP_API topotip_status topotip_find_signal_events(const topotip_series *series,
                                                      const topotip_signal_plan *plan,
                                                      const topotip_settings *settings,
                                                      topotip_findings **findings,
                                                      topotip_error *error);

#endif
