/* A frame as evidence: its distinct points, how much each tells, and their nearest neighbours. */
#ifndef TT_SAMPLE_H
#define TT_SAMPLE_H

#include "cloud/cloud.h"
#include "cloud/kd_tree.h"

/* Enough to reach past the first shell of a close-packed crystal. */
enum { TT_NEIGHBOURS = 16 };

/* A frame with so few distinct points is taken as states that a system returns to. Its repeated
 * rows then count as independent observations. */
enum { TT_FEW_PLACES = 8 };

typedef struct tt_sample {
    tt_space space; /* in multiples of `unit` */
    size_t count;
    double unit;
    size_t row_count;
    size_t *point_of_row;
    double *masses; /* with a sum of 1. A stray point has little or none */
    double *copies; /* how many rows hold each point */
    /* How many independent observations those rows are: 1 if they are mere repeats, and more where
     * rounding has put them in one place. */
    double *draws;
    size_t neighbour_count;     /* TT_NEIGHBOURS, or all the other points */
    tt_keyed_point *neighbours; /* count x neighbour_count, keyed by squared distance */
    bool *is_stray;             /* per point: whether it has lost over half of its mass */
    size_t stray_rows;
    size_t repeated_stray; /* the stray point with most copies, if it has several; else `count` */
    bool is_trajectory;
    const volatile int *cancel; /* read by every pass over the pairs; may be NULL */
} tt_sample;

topotip_status tt_make_sample(const tt_sorted_cloud *cloud, const volatile int *cancel,
                              tt_arena *arena, tt_sample *sample);

/* Nearest first. */
static inline const tt_keyed_point *tt_neighbours_of(const tt_sample *sample, size_t point) {
    return sample->neighbours + point * sample->neighbour_count;
}

/* Lists the `count` nearest others, given the squared distances from a point to all. */
void tt_pick_nearest(const double *squares, size_t all, size_t point, size_t count,
                     tt_keyed_point *nearest);

/* How many independent points of equal mass would tell as much (Kish's formula). */
double tt_effective_points(const tt_sample *sample);

/* Of coordinates in open space, by mass. */
void tt_find_centre(const tt_sample *sample, double *centre);

/* The dimension in which the points are scattered locally: 1 along a curve, 2 on a sheet. */
double tt_local_dimension(const tt_sample *sample);

#endif
