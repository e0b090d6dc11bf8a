/* What events are sought in: the observed rows of a series, and their profiles as signals. */
#ifndef TT_RECORD_H
#define TT_RECORD_H

#include "base/arena.h"
#include "events/signals.h"
#include "topotip/events.h"

/* A smaller change in a count is a feature growing fainter or clearer, not one coming or going. */
#define TT_LEAST_COUNT_CHANGE 0.5

typedef struct tt_record {
    const topotip_settings *settings;
    size_t frames;
    size_t counts; /* how many dimensions are measured */
    const topotip_row **rows;
    const topotip_row *reference;
    tt_signal signals[TOPOTIP_PROFILE_SIZE]; /* by indicator; the size as its logarithm */
} tt_record;

topotip_status tt_gather_record(const topotip_series *series, const topotip_settings *settings,
                                tt_arena *arena, tt_record *record);

/* Evidence comes in families: each count on its own, and then the measures of shape together. A
 * family is named by its first indicator, and ends before this one. */
static inline topotip_indicator tt_family_end(topotip_indicator first) {
    return first < TOPOTIP_SIZE ? first + 1 : TOPOTIP_LONGEST_BAR;
}

static inline topotip_event_kind tt_kind_of(topotip_indicator evidence) {
    return evidence < TOPOTIP_SIZE ? TOPOTIP_TOPOLOGICAL : TOPOTIP_GEOMETRIC;
}

/* How many indicators a search looks at. */
static inline double tt_measures(const tt_record *record) {
    return (double)(record->counts + TOPOTIP_PROFILE_SIZE - TOPOTIP_SIZE);
}

/* An indicator on its signal's scale, and back. */
double tt_to_signal(topotip_indicator indicator, double value);
double tt_from_signal(topotip_indicator indicator, double value);

/* Whether the indicator is measured from the reference. */
bool tt_is_distortion(topotip_indicator indicator);

/* Whether an event lists it. The others are sums of these. */
bool tt_is_listed(topotip_indicator indicator);

#endif
