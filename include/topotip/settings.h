/* The settings of the method. Start from topotip_default_settings() and change what you need. */
#ifndef TOPOTIP_SETTINGS_H
#define TOPOTIP_SETTINGS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "topotip/cancel.h"

#define TOPOTIP_ALL_CYCLES SIZE_MAX

/* The dimensions of homology, as flags: clusters, loops and cavities. */
enum { TOPOTIP_H0 = 1, TOPOTIP_H1 = 2, TOPOTIP_H2 = 4, TOPOTIP_DIMENSIONS = 3 };

/* The most points in a cloud whose H2 is wanted, since time grows as their fourth power. */
#define TOPOTIP_MAX_H2_POINTS 2000

/* How much a point belongs to a cycle. */
typedef enum topotip_incidence {
    TOPOTIP_INCIDENCE_BINARY,   /* 1 on the representative, else 0 */
    TOPOTIP_INCIDENCE_HARMONIC, /* by the class's harmonic flow past it; for H1 alone */
} topotip_incidence;

/* The affinity of two points at distance d, with s the scale. */
typedef enum topotip_kernel {
    TOPOTIP_KERNEL_GAUSSIAN,  /* exp(-d^2 / s^2) */
    TOPOTIP_KERNEL_EUCLIDEAN, /* d / s */
    TOPOTIP_KERNEL_SQUARED,   /* d^2 / s^2 */
} topotip_kernel;

/* What a point's `field` measures. */
typedef enum topotip_field {
    TOPOTIP_FIELD_ENTROPY, /* the change in the entropy of its cycles, equation (20) */
    TOPOTIP_FIELD_GEOM,    /* how far its affinities to the others are from its counterpart's */
} topotip_field;

/* The order of simplices of equal diameter, which decides the cycle that represents a bar. */
typedef enum topotip_ties {
    TOPOTIP_TIES_GEOMETRIC, /* by their edges' lengths, so that row order never matters */
    TOPOTIP_TIES_INDEX,     /* by row numbers, as in Ripserer.jl */
} topotip_ties;

/* Where a reconstructed frame lives. */
typedef enum topotip_embedding {
    TOPOTIP_EMBED_MDS,    /* in the frames' own d dimensions, by classical scaling */
    TOPOTIP_EMBED_LIFTED, /* in 2d dimensions, where the interpolated distances are exact */
} topotip_embedding;

/* Which points of two frames a series reconstructs between. */
typedef enum topotip_match {
    TOPOTIP_MATCH_TRANSPORT, /* those that TpOT pairs, as in the paper */
    TOPOTIP_MATCH_ID,        /* those with the same id */
} topotip_match;

/* How a series' reconstructed frames advance with time. */
typedef enum topotip_pace {
    TOPOTIP_PACE_EVEN,       /* as in the paper */
    TOPOTIP_PACE_NEIGHBOURS, /* at the rates at which the size changes in the gaps on either side */
} topotip_pace;

/* Instruction sets for the hot loops, narrowest first. */
typedef enum topotip_cpu {
    TOPOTIP_CPU_PLAIN,
    TOPOTIP_CPU_NEON,
    TOPOTIP_CPU_AVX2,
    TOPOTIP_CPU_AVX512,
} topotip_cpu;

typedef struct topotip_settings {
    size_t cycles;       /* how many of the longest bars are kept, in each dimension */
    double threshold;    /* the longest edge; bars that outlive it are cut off. May be INFINITY */
    unsigned dimensions; /* such as TOPOTIP_H0 | TOPOTIP_H1 */
    topotip_ties ties;
    topotip_incidence incidence;
    topotip_kernel kernel;
    double alpha;          /* total = alpha geom + (1 - alpha) topo + beta hyper */
    double beta;           /* see alpha */
    double gamma;          /* he_sym = gamma he_v + (1 - gamma) he_e */
    double eps_points;     /* entropic regularisation of the point coupling; 0 for none */
    double eps_cycles;     /* and of the cycle coupling */
    size_t max_iterations; /* outer steps of one solve */
    topotip_embedding geodesic;
    topotip_match match;
    topotip_pace pace;
    topotip_field field;
    bool unpaired; /* whether a few frames must differ by more than sampling noise, even with ids */
    size_t groups; /* how many series are searched for events together; p-values allow for all */
    uint64_t seed; /* of all resampling */
    topotip_cpu cpu;            /* the widest instruction set allowed */
    size_t threads;             /* frames worked at once; 0 for OpenMP's default */
    size_t memory_limit;        /* bytes, shared by an OpenMP team; more is refused. 0 for any */
    const volatile int *cancel; /* the flag of topotip_cancel, or NULL */
    bool fixed_axes;            /* whether a shift, a turn or a mirror image is change too */
} topotip_settings;

TOPOTIP_API topotip_settings topotip_default_settings(void);

/* TOPOTIP_BAD_SETTING, quoting the value, if a setting is out of range or conflicts. */
TOPOTIP_API topotip_status topotip_check_settings(const topotip_settings *settings,
                                                  topotip_error *error);

/* "plain", "neon", "avx2" or "avx512": the kernels that these settings select on this CPU. */
TOPOTIP_API const char *topotip_kernels_name(const topotip_settings *settings);

#endif
