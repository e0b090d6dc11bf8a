/* How far along its geodesic a reconstructed frame lies. */
#ifndef TT_PACE_H
#define TT_PACE_H

#include "series/timeline.h"

/* The geodesic's tau for a row at `place`. The observed rows must have their profiles. */
double tt_paced_share(const tt_timeline *timeline, tt_place place, topotip_pace pace);

#endif
