/* Loading the frames beside an event into a pool. */
#ifndef TT_LOADING_H
#define TT_LOADING_H

#include "location/pool.h"

/* The frames keep their places, and are not yet laid over each other. */
topotip_status tt_load_pool(topotip_source source, const tt_side_rows *sides,
                            const topotip_settings *settings, size_t threads, tt_arena *arena,
                            tt_pool *pool, topotip_error *error);

#endif
