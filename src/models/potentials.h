/* Samples of the density exp(-V / T) for the paper's two potentials. */
#ifndef TT_POTENTIALS_H
#define TT_POTENTIALS_H

#include "base/random.h"
#include "topotip/models.h"

/* Writes experiment->points points (x, y) at the parameter h. */
topotip_status tt_sample_potential(const topotip_experiment *experiment, double h,
                                   tt_random *random, double *points);

#endif
