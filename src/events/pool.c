#include "events/pool.h"

#include <math.h>

#include "base/error.h"
#include "cloud/ids.h"
#include "cloud/scaling.h"
#include "network/network.h"

/* The paired rows, which are two apart in `pairs`, and then the first of the others drawn. */
static topotip_cloud take_sample(topotip_cloud cloud, const tt_keyed_row *drawn,
                                 const size_t *pairs, size_t paired, size_t count,
                                 tt_arena *arena) {
    bool *taken = TT_NEW(arena, bool, cloud.count);
    size_t *rows = TT_NEW(arena, size_t, count);
    if (arena->failed)
        return cloud;
    for (size_t i = 0; i < count; i++) {
        while (i >= paired && taken[drawn->row])
            drawn++;
        rows[i] = i < paired ? pairs[2 * i] : drawn->row;
        taken[rows[i]] = true;
    }
    return tt_copy_rows(cloud, rows, count, arena);
}

static topotip_status embed(topotip_cloud samples[2], tt_arena *arena) {
    tt_sorted_cloud sorted[2];
    tt_scaled scaled[2];
    for (size_t side = 0; side < 2; side++) {
        TT_TRY(tt_sort_cloud(samples[side], arena, &sorted[side]));
        TT_TRY(tt_scale_cloud(&sorted[side], sorted[0].unit, arena, &scaled[side]));
    }
    const size_t axes = tt_max(tt_significant_axes(&scaled[0]), tt_significant_axes(&scaled[1]));
    for (size_t side = 0; side < 2; side++) {
        const tt_matrix places = tt_new_matrix(arena, samples[side].count, axes);
        if (arena->failed)
            return TOPOTIP_NO_MEMORY;
        tt_place_points(&scaled[side], places);
        samples[side].coordinates = places.values;
        samples[side].dimension = axes;
    }
    return TOPOTIP_OK;
}

static void pour(topotip_cloud sample, const double *box, double divisor, tt_matrix points,
                 double *weights) {
    const size_t d = points.columns;
    double total = 0;
    for (size_t i = 0; i < points.rows; i++) {
        for (size_t k = 0; k < d; k++) {
            const double side = box && sample.box ? sample.box[k * d + k] : 0,
                         wanted = box ? box[k * d + k] : 0;
            tt_row(points, i)[k] = sample.coordinates[i * d + k] /
                                   (side != 0 && wanted != 0 ? side / wanted : 1) / divisor;
        }
        total += weights[i] = sample.weights ? sample.weights[i] : 1;
    }
    for (size_t i = 0; i < points.rows; i++) /* no deal may be left without mass */
        weights[i] = fmax(weights[i] / total * (double)points.rows, 1e-12);
    if (!box)
        tt_centre_columns(points, NULL);
}

static topotip_status merge(const topotip_row *const rows[2], const topotip_cloud samples[2],
                            bool equal_sizes, tt_arena *arena, tt_pool *pool) {
    const size_t count = pool->counts[0] + pool->counts[1], d = samples[0].dimension;
    const tt_matrix points = tt_new_matrix(arena, count, d);
    double *weights = TT_NEW(arena, double, count);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    pool->cloud = (topotip_cloud){points.values, count, d, weights, samples[0].box, false, false};
    for (size_t side = 0; side < 2; side++) {
        const size_t first = side * pool->counts[0];
        const double size = rows[side]->profile.values[TOPOTIP_SIZE];
        pour(samples[side], samples[0].box, equal_sizes && !samples[0].box && size > 0 ? size : 1,
             tt_view(tt_row(points, first), pool->counts[side], d), weights + first);
    }
    return TOPOTIP_OK;
}

topotip_status tt_make_pool(const topotip_row *const rows[2], topotip_indicator family,
                            const topotip_settings *settings, tt_arena *arena, tt_pool *pool) {
    const uint64_t *const ids[] = {rows[0]->input->frame.ids, rows[1]->input->frame.ids};
    const uint64_t seed = settings->seed;
    const tt_keyed_row *drawn[2];
    for (size_t side = 0; side < 2; side++) {
        const tt_sorted_cloud *cloud = &tt_network_of(rows[side]->network)->sorted;
        pool->counts[side] =
            tt_min(cloud->count, family == TOPOTIP_CAVITIES ? TT_POOL_FRAME_H2 : TT_POOL_FRAME);
        drawn[side] = tt_draw_rows(cloud, ids[side], seed, arena);
    }
    size_t *pairs = TT_NEW(arena, size_t, 2 * pool->counts[0]);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    pool->paired = ids[0] && ids[1] && !settings->unpaired
                       ? tt_pair_rows(drawn[0], pool->counts[0], drawn[1], pool->counts[1], pairs)
                       : 0;
    topotip_cloud samples[2];
    for (size_t side = 0; side < 2; side++)
        samples[side] = take_sample(rows[side]->network->cloud, drawn[side], pairs + side,
                                    pool->paired, pool->counts[side], arena);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    if (samples[0].is_distances)
        TT_TRY(embed(samples, arena));
    return merge(rows, samples, family < TOPOTIP_SIZE, arena, pool);
}

static void swap(size_t *order, size_t a, size_t b) {
    const size_t kept = order[a];
    order[a] = order[b];
    order[b] = kept;
}

/* The row of the unpaired point with this number. */
static size_t loose_row(const tt_pool *pool, size_t number) {
    return number + (number + pool->paired < pool->counts[0] ? 1 : 2) * pool->paired;
}

topotip_status tt_deal(const tt_pool *pool, tt_random *random, tt_arena *arena,
                       topotip_cloud dealt[2]) {
    size_t *order = TT_NEW(arena, size_t, pool->cloud.count);
    if (!order)
        return TOPOTIP_NO_MEMORY;
    for (size_t i = 0; i < pool->cloud.count; i++)
        order[i] = i;
    for (size_t i = 0; random && i < pool->paired; i++)
        if (tt_uniform(random) < 0.5)
            swap(order, i, pool->counts[0] + i);
    for (size_t left = pool->cloud.count - 2 * pool->paired; random && left > 1; left--)
        swap(order, loose_row(pool, left - 1),
             loose_row(pool, (size_t)(tt_uniform(random) * (double)left)));
    for (size_t side = 0; side < 2; side++)
        dealt[side] =
            tt_copy_rows(pool->cloud, order + side * pool->counts[0], pool->counts[side], arena);
    return arena->failed ? TOPOTIP_NO_MEMORY : TOPOTIP_OK;
}
