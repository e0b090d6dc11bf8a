/* What the library keeps behind a topotip_geodesic.
 *
 * The transport is blind to rotation, and may well match a cloud to the other one turned round. So
 * a frame is aligned with a blend of the start and of the end turned onto it, and that turn is then
 * undone in step with tau. The picture leaves one observed frame and arrives at the other. */
#ifndef TT_GEODESIC_H
#define TT_GEODESIC_H

#include "base/linalg.h"
#include "topotip/geodesic.h"

typedef struct tt_geodesic {
    topotip_geodesic public;
    double scale;
    tt_matrix start, end; /* a row per pair, centred and divided by the scale; `end` is turned */
    double *start_centre, *end_centre;
    double *angles; /* of the rotation that turns `end` back */
    tt_arena arena;
} tt_geodesic;

#endif
