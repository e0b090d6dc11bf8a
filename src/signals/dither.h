/* A little noise for a signal that has none. */
#ifndef TT_DITHER_H
#define TT_DITHER_H

#include "base/arena.h"
#include "topotip/preparation.h"

/* A channel that often stays exactly as it is, as a count does, has stretches that are flat or
 * match exactly. A few such matches would outweigh all others. Writes a copy in which they are
 * blurred. */
topotip_status tt_dither(topotip_signal signal, tt_arena *arena, topotip_signal *dithered);

#endif
