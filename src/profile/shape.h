/* The measures of shape that are means over pairs of points: size, compactness, clumping and the
 * spacings. Their expected values do not depend on the number of points. */
#ifndef TT_SHAPE_H
#define TT_SHAPE_H

#include "profile/sample.h"
#include "topotip/indicators.h"

enum { TT_PAIR_MEASURES = TOPOTIP_SPACING_256 - TOPOTIP_SIZE + 1 };

typedef struct tt_shape {
    /* Per measure, from the size on, and per point: the point's part in the measure's sampling
     * error. The squares sum to its variance. */
    tt_matrix influences;
    double *remoteness; /* per point, its mean squared distance to all, in squared sizes */
} tt_shape;

/* Fills those measures of the profile, and its dependence. A cloud with no spread gets none. */
topotip_status tt_measure_shape(const tt_sample *sample, tt_arena *arena, topotip_profile *profile,
                                tt_shape *shape);

#endif
