/* The points of two frames, pooled so that they can be dealt out to the two again at random. */
#ifndef TT_POOL_H
#define TT_POOL_H

#include "base/random.h"
#include "events/record.h"

/* A larger frame takes part through a random sample of this many points. */
enum { TT_POOL_FRAME = 500, TT_POOL_FRAME_H2 = 200 };

typedef struct tt_pool {
    /* The first frame's points and then the second's. Each frame begins with its `paired` points,
     * in the same order. */
    topotip_cloud cloud;
    size_t counts[2], paired;
} tt_pool;

/* Each frame is centred, since no indicator sees a shift. For the `family` of a count each is also
 * divided by its size, so that two rings pool into one. Distance matrices are embedded first, and a
 * second box is stretched onto the first. */
topotip_status tt_make_pool(const topotip_row *const rows[2], topotip_indicator family,
                            const topotip_settings *settings, tt_arena *arena, tt_pool *pool);

/* Swaps each pair or not, and shuffles the other points among themselves. Without `random`, leaves
 * every point in its own frame. */
topotip_status tt_deal(const tt_pool *pool, tt_random *random, tt_arena *arena,
                       topotip_cloud dealt[2]);

#endif
