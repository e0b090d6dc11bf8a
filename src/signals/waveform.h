/* The search for changes of waveform, in stretches of several lengths. */
#ifndef TT_WAVEFORM_H
#define TT_WAVEFORM_H

#include "base/arena.h"
#include "topotip/signals.h"

/* Fills the plan's changes, in the arena, given its period. */
topotip_status tt_find_waveform_changes(topotip_signal signal, const topotip_settings *settings,
                                        tt_arena *arena, topotip_signal_plan *plan);

#endif
