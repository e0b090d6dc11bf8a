/* Frames whose periodic boxes differ, in one box. */
#ifndef TT_BOXES_H
#define TT_BOXES_H

#include "location/pool.h"

/* Stretches a layer from its own box, to the pool's. `unit` is the pool's, in the frame's lengths.
 * The first layer gives the pool its box. */
topotip_status tt_fit_into_box(tt_pool *pool, const double *box, double unit, tt_arena *arena,
                               tt_layer *layer);

/* Writes the pseudo-inverse of a square matrix, whose rows are a box's edges or zeros. */
topotip_status tt_invert_edges(tt_matrix edges, tt_matrix inverse);

#endif
