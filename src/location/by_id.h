/* The rigid motion that tracked points show. */
#ifndef TT_BY_ID_H
#define TT_BY_ID_H

#include "location/pool.h"

/* Moves a stack so that most points of its first layer come to those of `fixed` with the same ids.
 * Where no rigid motion does that, as in a liquid, it writes false and moves nothing. */
topotip_status tt_move_by_ids(const tt_pool *pool, tt_stack moving, const tt_layer *fixed,
                              bool *moved);

#endif
