/* The search for changes of waveform, in stretches of several lengths. */
#ifndef TT_WAVEFORM_H
#define TT_WAVEFORM_H

#include "base/arena.h"
#include "topotip/signals.h"

static inline double tt_sample_time(topotip_signal signal, size_t sample) {
    return signal.times ? signal.times[sample] : (double)sample;
}

bool tt_is_missing_sample(topotip_signal signal, size_t sample);

/* Fills the plan's changes, in the arena, given its period. */
topotip_status tt_find_waveform_changes(topotip_signal signal, const topotip_settings *settings,
                                        tt_arena *arena, topotip_signal_plan *plan);

#endif
