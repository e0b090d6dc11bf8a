/* Points so far from all the others that they say nothing of the cloud's shape: a tracker's lost
 * points stored as zeros, a distance that stands for infinity, a wild outlier. */
#ifndef TT_STRAYS_H
#define TT_STRAYS_H

#include "profile/sample.h"

/* Takes their mass away, and counts them. `workspace` has a value per point. */
void tt_downweight_strays(tt_sample *sample, double *workspace);

#endif
