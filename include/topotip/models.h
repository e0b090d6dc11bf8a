/* The paper's three systems, and a phantom for its fourth, simulated from a seed. */
#ifndef TOPOTIP_MODELS_H
#define TOPOTIP_MODELS_H

#include "topotip/cloud.h"

typedef enum topotip_model {
    TOPOTIP_MODEL_RVP,         /* the Rayleigh-Van der Pol oscillator: a ring collapses at h = 0 */
    TOPOTIP_MODEL_DOUBLE_WELL, /* two clusters merge at h = 0 */
    TOPOTIP_MODEL_DORSOGNA,    /* self-propelled particles form a mill */
} topotip_model;

/* How the two potentials are sampled. The swarm is integrated, and ignores this. */
typedef enum topotip_sampler {
    TOPOTIP_SAMPLER_EXACT,
    TOPOTIP_SAMPLER_METROPOLIS,
} topotip_sampler;

typedef struct topotip_experiment {
    topotip_model model;
    topotip_sampler sampler;
    size_t points, frames;
    double from, to; /* h at the first and the last frame; for the swarm, time */
    uint64_t seed;
    const volatile int *cancel; /* the flag of topotip_cancel, or NULL */
} topotip_experiment;

typedef struct topotip_simulation {
    size_t frame_count;
    /* (x, y), or (x, y, vx, vy) for the swarm. A potential's time is h, negated where h falls, so
     * that it always ascends. */
    const topotip_frame *frames;
} topotip_simulation;

/* The paper's sizes and ranges for `model`. */
TOPOTIP_API topotip_experiment topotip_default_experiment(topotip_model model);

TOPOTIP_API topotip_status topotip_simulate(const topotip_experiment *experiment,
                                            topotip_simulation **simulation, topotip_error *error);
TOPOTIP_API void topotip_simulation_free(topotip_simulation *simulation);

/* A made-up head for trying the fMRI pipeline. It is no model of a real brain or a real stroke.
 * Volumes have their first axis fastest, as in NIfTI. */
typedef struct topotip_phantom {
    size_t size[3], volumes; /* of a scan */
    double affine[4][4];     /* from voxels to millimetres */
    int lesioned_region;
    double lesion_centre[3], lesion_radius; /* in millimetres */
} topotip_phantom;

TOPOTIP_API topotip_phantom topotip_describe_phantom(void);

/* Writes a volume of regions from 1 to 7, with 0 elsewhere. */
TOPOTIP_API void topotip_phantom_atlas(double *labels);

/* Writes one volume of a scan, in which the lesion has lost `lesion` of its signal, from 0 to 1.
 * Each number of a scan has its own noise and gain. */
TOPOTIP_API void topotip_phantom_volume(size_t scan, size_t volume, double lesion, uint64_t seed,
                                        double *signal);

#endif
