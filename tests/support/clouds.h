/* Small seeded clouds, held by value. */
#ifndef TESTS_CLOUDS_H
#define TESTS_CLOUDS_H

#include "support/check.h"

#define PI 3.14159265358979323846

enum { MOST_COORDINATES = 1200 };

typedef struct sample {
    size_t count, dimension;
    double x[MOST_COORDINATES];
} sample;

static inline topotip_cloud view(const sample *s) {
    return (topotip_cloud){.coordinates = s->x, .count = s->count, .dimension = s->dimension};
}

static inline topotip_cloud matrix_view(const sample *s) {
    return (topotip_cloud){s->x, s->count, s->count, NULL, NULL, true, false};
}

double uniform(uint64_t *seed);
size_t below(uint64_t *seed, size_t bound);

sample box(uint64_t *seed, size_t count, size_t dimension);
sample noisy_ring(uint64_t *seed, size_t count, double noise);
sample sphere(uint64_t *seed, size_t count, size_t dimension);
sample polygon(size_t sides);
sample grid(size_t columns, size_t rows);

/* Whole coordinates below `side`: many equal lengths, and some repeated points. */
sample lattice_points(uint64_t *seed, size_t count, size_t dimension, size_t side);

sample shuffled(uint64_t *seed, sample s);
sample scaled(sample s, double factor);

/* Turned by `angle` in each plane of two neighbouring axes, and shifted by `shift` along each. */
sample moved(sample s, double angle, double shift);
sample mirrored(sample s);

double distance_between(topotip_cloud cloud, size_t a, size_t b);
sample distances_of(topotip_cloud cloud);

topotip_network *network_of(const sample *s, const topotip_settings *settings);

/* Two clouds and the transport between them, with its couplings, at the scale of the first. */
typedef struct solved_pair {
    topotip_network *source, *target;
    topotip_transport *transport;
} solved_pair;

solved_pair solve_pair(const sample *source, const sample *target,
                       const topotip_settings *settings);
solved_pair solve_clouds(topotip_cloud source, topotip_cloud target,
                         const topotip_settings *settings);
void free_pair(solved_pair pair);

#endif
