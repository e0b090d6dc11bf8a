/* The points of the frames on both sides of an event, in one space and one unit. */
#ifndef TT_POOL_H
#define TT_POOL_H

#include "cloud/space.h"
#include "location/sides.h"

/* A frame's points without its strays. Their order is random, so the first few are a sample. */
typedef struct tt_layer {
    tt_matrix points;
    size_t pooled;         /* how many of them are pooled. Only a side's first layer has more */
    double *masses;        /* with a mean of 1 over those */
    double *orders;        /* each point's local order, or NULL */
    uint64_t *ids;         /* or NULL */
    size_t *rows;          /* each point's row in its frame */
    double *box_stretches; /* per coordinate, its own box over the pool's; NULL without a box */
} tt_layer;

/* Some layers. */
typedef struct tt_stack {
    tt_layer *layers;
    size_t count;
} tt_stack;

/* How frames are laid over each other, in the order in which the ways are tried. */
typedef enum tt_placement { TT_AS_GIVEN, TT_BY_IDS, TT_BY_SHIFTS, TT_BY_TURNS } tt_placement;

typedef struct tt_pool {
    tt_stack sides[TT_SIDES];
    size_t dimension;
    double sizes[TT_SIDES];    /* of the two first layers. The larger is 1 */
    tt_matrix box;             /* no values in open space. Every frame is stretched to fit it */
    const tt_lattice *lattice; /* of that box, or NULL */
    bool has_orders;
    bool is_ordered[TT_SIDES]; /* as a crystal is */
    /* Set as the frames are laid over each other. */
    size_t picture_axes; /* how many axes a motion is sought in */
    tt_placement placement;
    bool is_from_distances; /* so that the points are placed by classical scaling */
    bool is_trajectory;
    bool is_a_part;    /* of the cloud, so that its shift is one against the rest */
    double dependence; /* as in a profile */
    const volatile int *cancel;
} tt_pool;

/* The scored points are those of the first layer before, and then of the first after. */
const double *tt_scored_point(const tt_pool *pool, size_t number);

/* With points of its own, which can be moved. Check arena->failed. */
tt_stack tt_copy_stack(tt_stack stack, tt_arena *arena);

/* Between two stacks of the same frames. */
void tt_copy_points(tt_stack from, tt_stack to);

/* How many points are pooled, which is also their mass. */
size_t tt_count_pooled(tt_stack stack);

/* `count` of a layer's pooled points, from `first` on. */
tt_layer tt_part_of_layer(const tt_layer *layer, size_t first, size_t count);

/* Writes the pooled points' centre of mass. Along a coordinate in which space repeats, it is 0. */
void tt_find_stack_centre(const tt_pool *pool, tt_stack stack, double *centre);

/* Adds `to` - `from` to every point. */
void tt_shift_stack(tt_stack stack, const double *from, const double *to);

/* Replaces every point x by (x - from) map + to, for a square map. */
topotip_status tt_map_stack(tt_stack stack, const double *from, tt_matrix map, const double *to);

/* Writes the pooled points' covariance about `centre`. */
topotip_status tt_find_covariance(tt_stack stack, const double *centre, tt_matrix covariance);

#endif
