/* Two kinds of steady signal that come and go, and so need more caution than noise does. */
#ifndef TT_INTERMITTENCY_H
#define TT_INTERMITTENCY_H

#include "topotip/preparation.h"

/* Whether a few samples carry most of the spread of a window of that length, in any channel. */
bool tt_is_spiky(topotip_signal signal, size_t window);

/* Whether the cycle's amplitude wanders from one few periods to the next, as that of ringing does.
 */
bool tt_is_ringing(topotip_signal signal, size_t period);

#endif
