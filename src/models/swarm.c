/* Strang splitting: the pair forces by a leapfrog step, one evaluation each, between two half-steps
 * of self-propulsion, which has a closed form. */
#include "models/swarm.h"

#include <math.h>

#include "base/error.h"
#include "base/numbers.h"
#include "base/work.h"

static const double PROPULSION = 1.5, FRICTION = 0.5;
static const double REPULSION = 1, REPULSION_RANGE = 0.5, ATTRACTION = 0.5;
static const double ATTRACTION_RANGE = 4 * 0.5; /* add_forces relies on this ratio of ranges */

/* At the paper's 500 particles. The stiffness grows with their number N, so the step is shortened
 * by sqrt(500 / N) for more. */
static const double LONGEST_STEP = 0.01;

/* Adds the forces between particle i and those before it. The exponentials have a loop of their
 * own, so that the other two are not held up by calls. */
static void add_forces(tt_swarm *swarm, size_t i) {
    const double *particles = swarm->particles, x = particles[4 * i], y = particles[4 * i + 1];
    double *restrict distances = swarm->distances, *restrict decays = swarm->decays;
    double *restrict forces = swarm->forces, sum_x = 0, sum_y = 0;
    for (size_t j = 0; j < i; j++)
        distances[j] = sqrt(tt_square(x - particles[4 * j]) + tt_square(y - particles[4 * j + 1]));
    for (size_t j = 0; j < i; j++)
        decays[j] = exp(-distances[j] / ATTRACTION_RANGE);
    for (size_t j = 0; j < i; j++) {
        /* -dU/dr of the Morse potential; exp(-r / REPULSION_RANGE) is the decay's fourth power. */
        const double slope = REPULSION / REPULSION_RANGE * tt_square(tt_square(decays[j])) -
                             ATTRACTION / ATTRACTION_RANGE * decays[j];
        const double push = slope / (distances[j] + 1e-300);
        const double push_x = push * (x - particles[4 * j]),
                     push_y = push * (y - particles[4 * j + 1]);
        sum_x += push_x;
        sum_y += push_y;
        forces[2 * j] -= push_x;
        forces[2 * j + 1] -= push_y;
    }
    forces[2 * i] = sum_x;
    forces[2 * i + 1] = sum_y;
}

static topotip_status find_forces(tt_swarm *swarm) {
    for (size_t i = 0; i < swarm->count; i++) {
        TT_TRY(tt_check_cancel(swarm->cancel));
        add_forces(swarm, i);
    }
    return TOPOTIP_OK;
}

/* Solves dv/dt = (PROPULSION - FRICTION |v|^2) v exactly: |v|^2 is logistic, and the direction
 * stays. */
static void propel(tt_swarm *swarm, double duration) {
    const double decay = exp(-2 * PROPULSION * duration);
    for (size_t i = 0; i < swarm->count; i++) {
        double *velocity = swarm->particles + 4 * i + 2;
        const double saturation = FRICTION / PROPULSION * tt_dot(velocity, velocity, 2);
        const double factor = 1 / sqrt(decay + (1 - decay) * saturation);
        velocity[0] *= factor;
        velocity[1] *= factor;
    }
}

static void kick(tt_swarm *swarm, double duration) {
    for (size_t i = 0; i < swarm->count; i++)
        for (size_t k = 0; k < 2; k++)
            swarm->particles[4 * i + 2 + k] += duration * swarm->forces[2 * i + k];
}

static void drift(tt_swarm *swarm, double duration) {
    for (size_t i = 0; i < swarm->count; i++)
        for (size_t k = 0; k < 2; k++)
            swarm->particles[4 * i + k] += duration * swarm->particles[4 * i + 2 + k];
}

topotip_status tt_swarm_start(tt_swarm *swarm, size_t count, const volatile int *cancel,
                              tt_random *random, tt_arena *arena) {
    *swarm = (tt_swarm){.count = count, .cancel = cancel};
    swarm->particles = TT_NEW(arena, double, 4 * count);
    swarm->forces = TT_NEW(arena, double, 2 * count);
    swarm->distances = TT_NEW(arena, double, count);
    swarm->decays = TT_NEW(arena, double, count);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    for (size_t i = 0; i < count; i++) {
        TT_TRY(tt_check_cancel_at(cancel, i));
        double *particle = swarm->particles + 4 * i;
        const double radius = 0.5 * sqrt(tt_uniform(random));
        const double bearing = 2 * TT_PI * tt_uniform(random);
        const double heading = 2 * TT_PI * tt_uniform(random);
        particle[0] = radius * cos(bearing);
        particle[1] = radius * sin(bearing);
        particle[2] = cos(heading);
        particle[3] = sin(heading);
    }
    return find_forces(swarm);
}

topotip_status tt_swarm_advance(tt_swarm *swarm, double time) {
    const double longest = LONGEST_STEP * fmin(1, sqrt(500 / (double)swarm->count));
    const size_t steps = (size_t)ceil((time - swarm->time) / longest);
    for (size_t i = 0; i < steps; i++) {
        const double step = (time - swarm->time) / (double)steps;
        propel(swarm, step / 2);
        kick(swarm, step / 2);
        drift(swarm, step);
        TT_TRY(find_forces(swarm));
        kick(swarm, step / 2);
        propel(swarm, step / 2);
    }
    swarm->time = time;
    return TOPOTIP_OK;
}
