/* A periodic box rolled up into open space, each periodic axis on a circle. The chord between two
 * points, (L / pi) sin(pi d / L) along a side L, is their distance d where that is short. Unlike
 * the nearest image's distance it has no kink at L / 2, so its kernels are smooth and definite.
 *
 * Chords would make a lone molecule change its shape as it tumbles. So where the mass is gathered
 * on one side of a circle, that is cut on the other side and bent straight. */
#ifndef TT_CHORDS_H
#define TT_CHORDS_H

#include "cloud/cloud.h"

/* The same points in open space, with two coordinates for each circle. Any other space is returned
 * as it is. Check arena->failed before use. */
tt_space tt_rolled_up(const tt_sorted_cloud *cloud, tt_arena *arena);

#endif
