/* A check on the changes of a signal that is mostly spikes. */
#ifndef TT_SPIKES_H
#define TT_SPIKES_H

#include "events/change.h"

/* A window's shape then leaps with each spike that it happens to hold, which is no noise that the
 * tests allow for. This removes the changes that neither a rank test nor the waveform confirms. */
void tt_confirm_by_ranks(const tt_evidence *evidence, tt_list *changes);

#endif
