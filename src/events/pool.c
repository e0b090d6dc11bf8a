#include "events/pool.h"

#include <string.h>

#include "base/numbers.h"
#include "cloud/ids.h"
#include "network/network.h"

/* A frame's rows in a random order that row order does not affect, and that frames share where they
 * have ids. */
static tt_keyed_row *draw_rows(const topotip_network *network, const uint64_t *ids, uint64_t seed,
                               tt_arena *arena) {
    const size_t count = network->cloud.count, *sorted = tt_network_of(network)->sorted.rows;
    tt_keyed_row *rows = TT_NEW(arena, tt_keyed_row, count);
    if (!rows)
        return NULL;
    for (size_t i = 0; i < count; i++)
        rows[i] = (tt_keyed_row){tt_random_stream(seed, ids ? ids[sorted[i]] : i).state, sorted[i]};
    tt_sort_keyed_rows(rows, count);
    return rows;
}

/* `pairs` are two apart. `taken` has a flag for each of the frame's rows. */
static void fill_frame(const topotip_network *network, const tt_keyed_row *drawn,
                       const size_t *pairs, size_t paired, double divisor, bool *taken,
                       tt_matrix points) {
    const topotip_cloud cloud = network->cloud;
    for (size_t i = 0; i < points.rows; i++) {
        while (i >= paired && taken[drawn->row])
            drawn++;
        const size_t row = i < paired ? pairs[2 * i] : drawn->row;
        taken[row] = true;
        for (size_t k = 0; k < cloud.dimension; k++)
            tt_row(points, i)[k] = cloud.coordinates[row * cloud.dimension + k] / divisor;
    }
    tt_centre_columns(points, NULL);
}

topotip_status tt_make_pool(const topotip_row *const rows[2], const uint64_t *const ids[2],
                            bool equal_sizes, uint64_t seed, tt_arena *arena, tt_pool *pool) {
    const tt_keyed_row *drawn[2];
    bool *taken[2];
    for (size_t side = 0; side < 2; side++) {
        const topotip_network *network = rows[side]->network;
        pool->counts[side] = tt_min(network->cloud.count, TT_POOL_FRAME);
        drawn[side] = draw_rows(network, ids[side], seed, arena);
        taken[side] = TT_NEW(arena, bool, network->cloud.count);
    }
    const size_t d = rows[0]->network->cloud.dimension;
    size_t *pairs = TT_NEW(arena, size_t, 2 * pool->counts[0]);
    pool->points = tt_new_matrix(arena, pool->counts[0] + pool->counts[1], d);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    pool->paired = ids[0] && ids[1]
                       ? tt_pair_rows(drawn[0], pool->counts[0], drawn[1], pool->counts[1], pairs)
                       : 0;
    for (size_t side = 0; side < 2; side++) {
        const double size = rows[side]->profile.values[TOPOTIP_SIZE];
        fill_frame(rows[side]->network, drawn[side], pairs + side, pool->paired,
                   equal_sizes && size > 0 ? size : 1, taken[side],
                   tt_view(tt_row(pool->points, side * pool->counts[0]), pool->counts[side], d));
    }
    return TOPOTIP_OK;
}

static void swap_rows(tt_matrix points, size_t a, size_t b) {
    for (size_t k = 0; k < points.columns; k++) {
        const double kept = tt_row(points, a)[k];
        tt_row(points, a)[k] = tt_row(points, b)[k];
        tt_row(points, b)[k] = kept;
    }
}

/* The row of the unpaired point with this number. */
static size_t loose_row(const tt_pool *pool, size_t number) {
    return number + (number + pool->paired < pool->counts[0] ? 1 : 2) * pool->paired;
}

void tt_deal(const tt_pool *pool, tt_random *random, tt_matrix dealt) {
    memcpy(dealt.values, pool->points.values, dealt.rows * dealt.columns * sizeof(double));
    for (size_t i = 0; i < pool->paired; i++)
        if (tt_uniform(random) < 0.5)
            swap_rows(dealt, i, pool->counts[0] + i);
    for (size_t left = dealt.rows - 2 * pool->paired; left > 1; left--)
        swap_rows(dealt, loose_row(pool, left - 1),
                  loose_row(pool, (size_t)(tt_uniform(random) * (double)left)));
}
