/* From curves to an answer: whether a series tipped, when, and how surely. docs/events.md has the
 * method and its measured error rates. */
#ifndef TOPOTIP_EVENTS_H
#define TOPOTIP_EVENTS_H

#include "topotip/series.h"

/* An unchanging series has an event with at most this probability. */
#define TOPOTIP_EVENT_LEVEL 0.05

/* A frame of an unchanging series raises an alarm with at most this probability. */
#define TOPOTIP_ALARM_RATE 0.001

/* Smaller p-values are given as this one, since the noise model is not that exact. */
#define TOPOTIP_LEAST_P_VALUE 1e-6

typedef enum topotip_event_kind {
    TOPOTIP_TOPOLOGICAL, /* clusters, loops or cavities come or go */
    TOPOTIP_GEOMETRIC,   /* only the shape moves */
} topotip_event_kind;

typedef struct topotip_event {
    topotip_event_kind kind;
    topotip_indicator evidence; /* that the p-value is from */
    double before, after;       /* its two levels */
    double time;                /* half-way through the change */
    double earliest, latest;    /* times of observed frames, between which it lies */
    double p_value;             /* allowing for every time and indicator looked at */
    double effect;              /* the change, in standard deviations of a single frame */
    size_t moved_count;
    topotip_indicator moved[TOPOTIP_INDICATORS]; /* in the order in which they moved */
    bool gradual;                                /* a drift over many frames, and not a step */
} topotip_event;

typedef struct topotip_findings {
    size_t event_count;
    const topotip_event *events; /* by p-value, then topological first, then by effect */
    /* Per row, -log10 of the p-value of the latest frames against those before them. It uses no
     * later frame. A reconstructed row repeats the observed one before it. */
    const double *warnings;
} topotip_findings;

/* Uses the observed rows alone. With five observed
 * frames or fewer it resamples their points, from settings->seed, which can take seconds. */
TOPOTIP_API topotip_status topotip_find_events(const topotip_series *series,
                                               const topotip_settings *settings,
                                               topotip_findings **findings, topotip_error *error);
TOPOTIP_API void topotip_findings_free(topotip_findings *findings);

/* Whether a warning is high enough to be an alarm. */
TOPOTIP_API bool topotip_is_alarm(double warning);

#endif
