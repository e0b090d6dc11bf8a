/* The moments of a cloud's coordinates, for a series whose axes are fixed or are delays. */
#ifndef TT_MOMENTS_H
#define TT_MOMENTS_H

#include "profile/pose.h"
#include "topotip/moments.h"

/* Returns how many a cloud of this dimension has, and writes them unless `moments` is NULL.
 * `channels` is 0 unless it is a window of a signal. */
size_t tt_list_moments(size_t dimension, bool fixed_axes, size_t channels, topotip_moment *moments);

/* Writes an estimate for each. */
void tt_measure_moments(const tt_pose *pose, const topotip_moment *moments, size_t count,
                        topotip_estimate *estimates);

#endif
