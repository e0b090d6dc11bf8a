/* Dividing a frame's points between the peaks of its density. */
#ifndef TT_WATERSHED_H
#define TT_WATERSHED_H

#include "profile/density.h"

/* The peaks that keep a basin of their own. */
typedef struct tt_seeds {
    size_t scale;
    size_t highest; /* among the estimate's points, as the others are */
    const size_t *modes;
    size_t count;
} tt_seeds;

/* Writes the basin of each of the sample's points: the number of a mode, or seeds.count for the
 * highest peak. */
topotip_status tt_watershed(const tt_sample *sample, const tt_density *kde, tt_seeds seeds,
                            tt_arena *arena, size_t *basins);

#endif
