/* Events in a series too short to show its own noise. */
#ifndef TT_FEW_FRAMES_H
#define TT_FEW_FRAMES_H

#include "events/record.h"

/* Appends to `events` (topotip_event). */
topotip_status tt_compare_frames(const tt_record *record, tt_list *events);

#endif
