/* What tells a real loop or cavity from the holes that any scatter of points has. */
#ifndef TT_HOLES_H
#define TT_HOLES_H

#include "profile/sample.h"
#include "profile/scores.h"

/* Of a bar of dimension 1 or 2, in the network that the sample was made from. */
tt_candidate tt_hole_terms(const tt_sample *sample, double local_dimension, const topotip_bar *bar);

#endif
