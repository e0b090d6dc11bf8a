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
    topotip_indicator evidence; /* that shows it most plainly; TOPOTIP_INDICATORS for a moment */
    double before, after;       /* its two levels */
    double time;                /* half-way through the change */
    double earliest, latest;    /* between which it lies */
    double p_value;             /* allowing for every time and indicator looked at */
    double effect;              /* the change, in standard deviations of a single frame */
    size_t moved_count;
    topotip_indicator moved[TOPOTIP_INDICATORS]; /* in the order in which they moved */
    bool gradual;                                /* a drift over many frames, and not a step */
    const topotip_moment *moment; /* one of the series', if that is the evidence; or NULL */
    size_t features_before, features_after; /* of a topological event: the whole counts */
    /* The times of the observed frames on either side of it. They are `earliest` and `latest`,
     * unless those are in a signal's own time. */
    double frame_before, frame_after;
    bool is_of_waveform; /* no curve's own test found it, and `evidence` only moved most */
    size_t period_before, period_after; /* as in that topotip_waveform_change; or 0 */
} topotip_event;

/* What the search covered, and what it saw and left out by design. */
typedef struct topotip_scope {
    size_t frames;        /* that were evidence */
    size_t sparse_frames; /* observed ones that had too few points to be */
    bool by_sampling;     /* too few frames to show their own noise, so that of sampling stood in */
    bool has_diagram;     /* whether any frame's bars were evidence */
    /* Unless the axes are fixed: the centre's farthest move from the reference's, in radii, or 0 if
     * it is slight; when that was; and whether the cloud plainly turned or was mirrored. */
    double shift, shift_time;
    bool turned;

    /* The rest is worked out only where there is no event. */
    double
        least_growth; /* the share by which a step in size would have been found; may be infinite */
    double size_sway; /* the size's relative deviation, if that is well beyond sampling; or 0 */
    bool shape_sways; /* whether a measure of shape is so too */
    bool has_odd_frame; /* one that is far from the rest, and its time */
    double odd_time;
} topotip_scope;

typedef struct topotip_findings {
    size_t event_count;
    /* Steps and topological events, and then geometric drifts. Within each, the strongest first. */
    const topotip_event *events;
    /* Per row, -log10 of the p-value of the latest frames against those before them. It uses no
     * later frame. A reconstructed row repeats the observed one before it. */
    const double *warnings;
    topotip_scope scope;
    /* Per row, its state, from 0 in order of first appearance; TOPOTIP_NONE while a change is under
     * way. Stretches between events that cannot be told apart have the same. */
    const size_t *states;
    size_t state_count;
} topotip_findings;

/* Uses the observed rows alone. The events borrow the series' moments. */
TOPOTIP_API topotip_status topotip_find_events(const topotip_series *series,
                                               const topotip_settings *settings,
                                               topotip_findings **findings, topotip_error *error);
TOPOTIP_API void topotip_findings_free(topotip_findings *findings);

/* Whether a warning is high enough to be an alarm. */
TOPOTIP_API bool topotip_is_alarm(double warning);

#endif
