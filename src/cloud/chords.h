/* A periodic box rolled up into open space, each periodic axis on a circle. The chord between two
 * points, (L / pi) sin(pi d / L) along a side L, is their distance d where that is short. Unlike
 * the nearest image's distance it has no kink at L / 2, so its kernels are smooth and definite. */
#ifndef TT_CHORDS_H
#define TT_CHORDS_H

#include "cloud/space.h"

/* The same points in open space, with two coordinates for each circle. Any other space is returned
 * as it is. Check arena->failed before use. */
tt_space tt_rolled_up(tt_space space, tt_arena *arena);

#endif
