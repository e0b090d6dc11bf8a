/* Turning a change into an event: the curve that shows it most plainly, its levels, and what else
 * moved. None of this has a part in finding or testing it. */
#ifndef TT_DESCRIPTION_H
#define TT_DESCRIPTION_H

#include "events/change.h"

/* Gives a geometric change the curve that says best what happened. `extent` is the frames up to the
 * neighbouring steps. */
void tt_choose_curve(const tt_evidence *evidence, tt_span extent, tt_change *change);

topotip_event tt_describe_change(const tt_evidence *evidence, tt_span extent,
                                 const tt_change *change);

#endif
