#include "location/boxes.h"

#include <math.h>
#include <string.h>

#include "base/error.h"

/* A singular value below this share of the largest is that of an open direction. */
static const double NEGLIGIBLE = 1e-12;

static topotip_status invert(tt_matrix edges, tt_arena *scratch, tt_matrix inverse) {
    const size_t d = edges.rows;
    const tt_matrix left = tt_new_matrix(scratch, d, d), right = tt_new_matrix(scratch, d, d);
    double *singular = TT_NEW(scratch, double, d);
    if (scratch->failed)
        return TOPOTIP_NO_MEMORY;
    memcpy(inverse.values, edges.values, d * d * sizeof(double));
    TT_TRY(tt_svd(inverse, left, singular, right));
    for (size_t i = 0; i < d; i++)
        for (size_t k = 0; k < d; k++)
            tt_row(right, i)[k] *= singular[i] > NEGLIGIBLE * singular[0] ? 1 / singular[i] : 0;
    tt_product(1, tt_transposed(right), tt_transposed(left), inverse);
    return TOPOTIP_OK;
}

topotip_status tt_invert_edges(tt_matrix edges, tt_matrix inverse) {
    tt_arena scratch = {0};
    const topotip_status status = invert(edges, &scratch, inverse);
    tt_release(scratch);
    return status;
}

static double extent_along(tt_matrix box, size_t coordinate) {
    double square = 0;
    for (size_t edge = 0; edge < box.rows; edge++)
        square += tt_square(tt_row(box, edge)[coordinate]);
    return sqrt(square);
}

/* By I + own^+ (common - own), which takes edges to edges and leaves open directions alone. */
static topotip_status stretch(tt_matrix own, tt_matrix common, tt_arena *scratch, tt_layer *layer) {
    const size_t d = own.rows;
    if (tt_squared_distance(own.values, common.values, d * d) == 0)
        return TOPOTIP_OK;
    const tt_matrix inverse = tt_new_matrix(scratch, d, d), map = tt_new_matrix(scratch, d, d);
    const tt_matrix change = tt_new_matrix(scratch, d, d);
    const double *origin = TT_NEW(scratch, double, d);
    if (scratch->failed)
        return TOPOTIP_NO_MEMORY;
    TT_TRY(tt_invert_edges(own, inverse));
    for (size_t i = 0; i < d * d; i++)
        change.values[i] = common.values[i] - own.values[i];
    tt_product(1, inverse, change, map);
    for (size_t k = 0; k < d; k++)
        tt_row(map, k)[k] += 1;
    return tt_map_stack((tt_stack){layer, 1}, origin, map, origin);
}

static tt_matrix scaled_box(const double *box, size_t dimension, double unit, tt_arena *arena) {
    const tt_matrix scaled = tt_new_matrix(arena, dimension, dimension);
    for (size_t i = 0; i < dimension * dimension && !arena->failed; i++)
        scaled.values[i] = box[i] / unit;
    return scaled;
}

topotip_status tt_fit_into_box(tt_pool *pool, const double *box, double unit, tt_arena *arena,
                               tt_layer *layer) {
    const size_t d = pool->dimension;
    if (!pool->lattice) {
        pool->box = scaled_box(box, d, unit, arena);
        pool->lattice = tt_make_lattice(box, d, unit, arena);
    }
    layer->box_stretches = TT_NEW(arena, double, d);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    tt_arena scratch = {0};
    const tt_matrix own = scaled_box(box, d, unit, &scratch);
    for (size_t k = 0; k < d && !scratch.failed; k++) {
        const double common = extent_along(pool->box, k);
        layer->box_stretches[k] = common > 0 ? extent_along(own, k) / common : 1;
    }
    const topotip_status status =
        scratch.failed ? TOPOTIP_NO_MEMORY : stretch(own, pool->box, &scratch, layer);
    tt_release(scratch);
    return status;
}
