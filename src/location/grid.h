/* Coarse pictures of where points lie, in up to three axes. Comparing two costs far less than
 * comparing every pair of points, so many motions can be tried. */
#ifndef TT_GRID_H
#define TT_GRID_H

#include "location/pool.h"

enum { TT_GRID_AXES = 3 };

/* Where points have a local order, their mass is split into an ordered and a disordered channel. A
 * molten patch then shows, though its density is that of the crystal. */
enum { TT_CHANNELS = 2 };

/* The axes of a picture, in cells. An unused axis has one cell. */
typedef struct tt_projection {
    size_t axes, channels, cell_count;
    size_t cells[TT_GRID_AXES];
    bool wraps[TT_GRID_AXES];
    double size;    /* of the cloud, in cells */
    double floor;   /* the root of the density that a few points make */
    tt_matrix into; /* axes x dimension: a point's products with these are its place */
    tt_matrix back; /* axes x dimension: the step for one cell along each axis */
} tt_projection;

/* Up to three, and two for a cloud that is flat on both sides. */
topotip_status tt_choose_picture_axes(tt_pool *pool, tt_arena *scratch);

/* Along a box's edges or the coordinates. Where there are more of those than the picture has axes,
 * along the principal axes of the first layers of `count` stacks. That is 1 to compare the frames
 * of a stack, or 2 to compare two stacks. `size` is the cloud's. */
topotip_status tt_make_projection(const tt_pool *pool, const tt_stack *stacks, size_t count,
                                  double size, tt_arena *arena, tt_projection *projection);

/* Writes TT_GRID_AXES numbers. `centre` is the point in the middle of the picture. */
void tt_project(const tt_projection *projection, const double *centre, const double *point,
                double *place);

/* projection->cell_count for a place that is outside the picture. */
size_t tt_cell_at(const tt_projection *projection, const double *place);

/* The share of a point's mass that is in a channel. */
double tt_share_in_channel(const tt_layer *layer, size_t point, size_t channel);

/* A picture has sqrt(density + floor^2) - floor, per cell and channel. A root has the same noise at
 * any density, and the floor hides that of lone points. It ends with a cell of zeros for all that
 * lies outside. Check arena->failed. */
double *tt_new_picture(const tt_projection *projection, tt_arena *arena);

/* Of the pooled points, but for those of `left_out`, which may be NULL. */
void tt_draw(const tt_projection *projection, const double *centre, tt_stack stack,
             const tt_layer *left_out, double *picture);

/* |a - b|^2 / (|a|^2 + |b|^2), which is much like Hellinger's distance: 0 if they are the same, and
 * 1 if they do not overlap. */
double tt_picture_misfit(const tt_projection *projection, const double *a, const double *b);

/* The same where `a` has points, and whatever share of its mass `b` has there. */
double tt_picture_misfit_within(const tt_projection *projection, const double *a, const double *b);

#endif
