#include "location/pool.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const double *tt_scored_point(const tt_pool *pool, size_t number) {
    const tt_matrix before = pool->sides[TT_BEFORE].layers->points;
    return number < before.rows
               ? tt_row(before, number)
               : tt_row(pool->sides[TT_AFTER].layers->points, number - before.rows);
}

tt_stack tt_copy_stack(tt_stack stack, tt_arena *arena) {
    const tt_stack copy = {TT_NEW(arena, tt_layer, stack.count), stack.count};
    for (size_t i = 0; i < stack.count && !arena->failed; i++) {
        const tt_matrix points = stack.layers[i].points;
        copy.layers[i] = stack.layers[i];
        copy.layers[i].points = tt_new_matrix(arena, points.rows, points.columns);
    }
    if (!arena->failed)
        tt_copy_points(stack, copy);
    return copy;
}

void tt_copy_points(tt_stack from, tt_stack to) {
    for (size_t i = 0; i < from.count; i++) {
        const tt_matrix points = from.layers[i].points;
        memcpy(to.layers[i].points.values, points.values,
               points.rows * points.columns * sizeof(double));
    }
}

size_t tt_count_pooled(tt_stack stack) {
    size_t count = 0;
    for (size_t i = 0; i < stack.count; i++)
        count += stack.layers[i].pooled;
    return count;
}

tt_layer tt_part_of_layer(const tt_layer *layer, size_t first, size_t count) {
    return (tt_layer){.points = tt_view(tt_row(layer->points, first), count, layer->points.columns),
                      .pooled = count,
                      .masses = layer->masses + first,
                      .orders = layer->orders ? layer->orders + first : NULL};
}

static bool repeats_along(const tt_pool *pool, size_t coordinate) {
    for (size_t edge = 0; edge < pool->box.rows; edge++)
        if (tt_row(pool->box, edge)[coordinate] != 0)
            return true;
    return false;
}

void tt_find_stack_centre(const tt_pool *pool, tt_stack stack, double *centre) {
    double mass = 0;
    memset(centre, 0, pool->dimension * sizeof *centre);
    for (const tt_layer *layer = stack.layers; layer < stack.layers + stack.count; layer++)
        for (size_t i = 0; i < layer->pooled; i++) {
            mass += layer->masses[i];
            for (size_t k = 0; k < pool->dimension; k++)
                centre[k] += layer->masses[i] * tt_row(layer->points, i)[k];
        }
    for (size_t k = 0; k < pool->dimension; k++)
        centre[k] = repeats_along(pool, k) ? 0 : centre[k] / mass;
}

void tt_shift_stack(tt_stack stack, const double *from, const double *to) {
    for (const tt_layer *layer = stack.layers; layer < stack.layers + stack.count; layer++)
        for (size_t i = 0; i < layer->points.rows; i++)
            for (size_t k = 0; k < layer->points.columns; k++)
                tt_row(layer->points, i)[k] += to[k] - from[k];
}

topotip_status tt_map_stack(tt_stack stack, const double *from, tt_matrix map, const double *to) {
    const size_t d = map.rows;
    double *image = malloc(d * sizeof *image);
    if (!image)
        return TOPOTIP_NO_MEMORY;
    for (const tt_layer *layer = stack.layers; layer < stack.layers + stack.count; layer++)
        for (size_t i = 0; i < layer->points.rows; i++) {
            double *point = tt_row(layer->points, i);
            memcpy(image, to, d * sizeof *image);
            for (size_t a = 0; a < d; a++)
                for (size_t b = 0; b < d; b++)
                    image[b] += (point[a] - from[a]) * tt_row(map, a)[b];
            memcpy(point, image, d * sizeof *image);
        }
    free(image);
    return TOPOTIP_OK;
}

topotip_status tt_find_covariance(tt_stack stack, const double *centre, tt_matrix covariance) {
    const size_t count = tt_count_pooled(stack), d = covariance.rows;
    tt_arena arena = {0};
    const tt_matrix weighted = tt_new_matrix(&arena, count, d);
    if (arena.failed)
        return TOPOTIP_NO_MEMORY;
    size_t row = 0;
    for (const tt_layer *layer = stack.layers; layer < stack.layers + stack.count; layer++)
        for (size_t i = 0; i < layer->pooled; i++, row++)
            for (size_t k = 0; k < d; k++)
                tt_row(weighted, row)[k] =
                    sqrt(layer->masses[i]) * (tt_row(layer->points, i)[k] - centre[k]);
    tt_product(1 / (double)count, tt_transposed(weighted), weighted, covariance);
    tt_release(arena);
    return TOPOTIP_OK;
}
