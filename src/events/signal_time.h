/* Between a signal's own time and its windows, which are the frames. The evidence has a plan. */
#ifndef TT_SIGNAL_TIME_H
#define TT_SIGNAL_TIME_H

#include "events/change.h"

/* Each change of waveform joins the step that it coincides with, or else becomes one. */
topotip_status tt_add_waveform_changes(const tt_evidence *evidence, tt_list *steps);

/* Once all changes are found: renames those that only the delays made topological, and removes
 * those that are another one seen again. */
void tt_reconcile_with_waveforms(const tt_evidence *evidence, tt_list *changes);

/* Replaces the event's time and interval, which were those of frames. */
void tt_date_in_signal(const tt_evidence *evidence, const tt_list *changes, const tt_change *change,
                       topotip_event *event);

#endif
