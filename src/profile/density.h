/* A kernel density estimate at each of several bandwidths, on a graph of neighbours. */
#ifndef TT_DENSITY_H
#define TT_DENSITY_H

#include "profile/graph.h"
#include "profile/sample.h"

/* There is one more radius than scales, to see how the last scale's density falls off. */
enum { TT_SCALES = 8, TT_RADII = TT_SCALES + 1 };

/* How a sample is looked at. */
typedef struct tt_density_view {
    tt_matrix plane;   /* if it has values, these places stand for the sample's own */
    double size;       /* of the cloud, in the sample's unit */
    double dependence; /* as in the profile */
} tt_density_view;

typedef struct tt_density {
    tt_space whole; /* all the sample's points */
    tt_space space; /* those that take part */
    size_t count, *rows;
    double points; /* the sum of the masses */
    double dependence;
    size_t visit_count, *visits;      /* of a trajectory: its points in order of time */
    double *workspace;                /* a value per visit, and two per point */
    double *masses, *own_masses;      /* in points: each place's, and that of one of its draws */
    size_t scale_count;               /* that are wide enough for the points' spacing */
    double inverse_squares[TT_RADII]; /* of the kernels' radii */
    tt_matrix densities; /* per radius and point: the others' mass, by a biweight kernel */
    double mean_densities[TT_RADII];
    tt_neighbour_graph graph;
} tt_density;

topotip_status tt_estimate_density(const tt_sample *sample, tt_density_view view, tt_arena *arena,
                                   tt_density *kde);

#endif
