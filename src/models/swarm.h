/* The D'Orsogna model: self-propelled particles under a Morse potential. */
#ifndef TT_SWARM_H
#define TT_SWARM_H

#include "base/arena.h"
#include "base/random.h"
#include "topotip/status.h"

typedef struct tt_swarm {
    size_t count;
    double time;
    const volatile int *cancel; /* may be NULL */
    double *particles;          /* count x (x, y, vx, vy) */
    double *forces;             /* count x 2, at the particles' positions */
    double *distances, *decays; /* scratch, per particle */
} tt_swarm;

/* At time 0: uniform in a disc of radius 0.5, at unit speed in random directions. */
topotip_status tt_swarm_start(tt_swarm *swarm, size_t count, const volatile int *cancel,
                              tt_random *random, tt_arena *arena);

/* Integrates up to a later `time`. */
topotip_status tt_swarm_advance(tt_swarm *swarm, double time);

#endif
