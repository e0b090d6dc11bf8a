/* Comparing stacks of points by their pictures, and moving one onto another. */
#ifndef TT_CANVAS_H
#define TT_CANVAS_H

#include "location/search.h"

/* A projection, with room for two pictures. */
typedef struct tt_canvas {
    const tt_pool *pool;
    tt_projection projection;
    double *centre, *pictures[2];
} tt_canvas;

/* As tt_make_projection, about the centre of the first layer of the first stack. */
topotip_status tt_make_canvas(const tt_pool *pool, const tt_stack *stacks, size_t count,
                              double size, tt_arena *arena, tt_canvas *canvas);

/* In both of these, `b` may hold the one layer of `a`, and is then taken without it. */
double tt_misfit(const tt_canvas *canvas, tt_stack a, tt_stack b);
topotip_status tt_search_onto(const tt_canvas *canvas, tt_search search, tt_stack a, tt_stack b);

/* Of whichever is more like a part of the other, to that part. */
double tt_misfit_as_a_part(const tt_canvas *canvas, tt_stack a, tt_stack b);

/* Whether a frame of so many points fits better in one pose than in another, by more than matching
 * noise with noise would gain. */
bool tt_is_plainly_better(double misfit, double other_misfit, size_t points);

#endif
