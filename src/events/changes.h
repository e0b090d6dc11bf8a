/* Events in a series long enough to show its own noise. */
#ifndef TT_CHANGES_H
#define TT_CHANGES_H

#include "events/record.h"

/* Appends to `events` (topotip_event). */
topotip_status tt_find_changes(const tt_record *record, tt_arena *scratch, tt_list *events);

#endif
