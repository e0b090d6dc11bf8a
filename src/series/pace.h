/* How far along its geodesic a reconstructed frame lies. */
#ifndef TT_PACE_H
#define TT_PACE_H

#include "series/timeline.h"

/* The geodesic's tau for a row at `place`. The observed rows must have their profiles. */
double tt_geodesic_tau(const tt_timeline *timeline, tt_gap_position place, topotip_pace pace);

#endif
