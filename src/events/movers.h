/* Which indicators moved across a change, and in what order. This describes an event, and has no
 * part in finding or testing it. */
#ifndef TT_MOVERS_H
#define TT_MOVERS_H

#include "events/ramp.h"
#include "events/record.h"

/* `plateaus` are the two on either side of the event, whose own ramp is `ramp`. */
topotip_status tt_list_movers(const tt_record *record, const tt_span *plateaus, tt_ramp ramp,
                              topotip_event *event);

#endif
