/* Placing a step that has been found. */
#ifndef TT_DATING_H
#define TT_DATING_H

#include "events/change.h"

/* Replaces the change's ramp by the likeliest near it, and gives it bounds. `extent` is the window
 * that it was found in, up to any other change. */
void tt_date_step(const tt_evidence *evidence, tt_span extent, tt_change *change);

/* The same for a transition between two levels that are far apart, which is dated from end to end
 * and not by its steepest part. */
void tt_date_transition(const tt_evidence *evidence, tt_span extent, tt_change *change);

#endif
