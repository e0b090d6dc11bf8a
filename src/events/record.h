/* What events are sought in: the observed rows of a series, and their profiles as signals. */
#ifndef TT_RECORD_H
#define TT_RECORD_H

#include "base/arena.h"
#include "events/signals.h"
#include "topotip/events.h"

/* A smaller change in `loops` is a loop growing fainter or clearer, not one coming or going. */
#define TT_LEAST_LOOP_CHANGE 0.5

typedef struct tt_record {
    size_t frames, groups;
    const topotip_row **rows;
    const topotip_row *reference;
    tt_signal signals[TOPOTIP_PROFILE_SIZE]; /* by indicator; the size as its logarithm */
} tt_record;

topotip_status tt_gather_record(const topotip_series *series, tt_arena *arena, tt_record *record);

/* The indicators from *first up to *end are the evidence for a kind of event. */
void tt_evidence_for(topotip_event_kind kind, topotip_indicator *first, topotip_indicator *end);

/* An indicator on its signal's scale, and back. */
double tt_to_signal(topotip_indicator indicator, double value);
double tt_from_signal(topotip_indicator indicator, double value);

/* Whether the indicator is measured from the reference. */
bool tt_is_distortion(topotip_indicator indicator);

/* Whether an event lists it. The others are sums of these. */
bool tt_is_listed(topotip_indicator indicator);

#endif
