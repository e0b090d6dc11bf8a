#include "location/grid.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "location/boxes.h"

/* A picture spans this many sizes, in so many cells. The blur's deviation is a cell, so that a few
 * hundred points make a smooth picture. A box is about half as wide, and gets half the cells. */
static const double SPAN = 3.6;
enum { CELLS_IN_A_PLANE = 48, CELLS_IN_SPACE = 24 };

/* A picture's floor is the density of so many points in one place. */
static const double FLOOR_POINTS = 4;

/* In sizes. A cloud whose third principal deviation is less is drawn in its plane. */
static const double FLAT = 0.1;

/* Of a layer: enough to show its principal axes. */
enum { POINTS_FOR_AXES = 512 };

/* A cloud that has collapsed is drawn as if it had this size. */
static const double LEAST_SIZE = 1e-9;

static topotip_status find_principal_axes(const tt_stack *stacks, size_t count, tt_arena *arena,
                                          tt_matrix axes) {
    const size_t d = axes.columns;
    const tt_matrix points = tt_new_matrix(arena, count * POINTS_FOR_AXES, d);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    topotip_cloud cloud = {.coordinates = points.values, .dimension = d};
    for (size_t i = 0; i < count; i++) {
        const tt_matrix own = stacks[i].layers[0].points;
        const size_t taken = tt_min(own.rows, POINTS_FOR_AXES);
        memcpy(tt_row(points, cloud.count), own.values, taken * d * sizeof(double));
        cloud.count += taken;
    }
    return topotip_principal_axes(cloud, axes.rows, axes.values, NULL);
}

static double variance_along(const tt_layer *layer, const double *axis) {
    const tt_matrix points = layer->points;
    double sum = 0, squares = 0;
    for (size_t i = 0; i < layer->pooled; i++) {
        const double along = tt_dot(tt_row(points, i), axis, points.columns) -
                             tt_dot(points.values, axis, points.columns);
        sum += along / (double)layer->pooled;
        squares += tt_square(along) / (double)layer->pooled;
    }
    return squares - tt_square(sum);
}

topotip_status tt_choose_picture_axes(tt_pool *pool, tt_arena *scratch) {
    pool->picture_axes = tt_min(pool->dimension, TT_GRID_AXES);
    if (pool->lattice || pool->dimension < TT_GRID_AXES)
        return TOPOTIP_OK;
    const tt_matrix axes = tt_new_matrix(scratch, TT_GRID_AXES, pool->dimension);
    for (size_t side = 0; side < TT_SIDES; side++) {
        TT_TRY(find_principal_axes(&pool->sides[side], 1, scratch, axes));
        const double thickness = variance_along(pool->sides[side].layers, tt_row(axes, 2));
        if (thickness > tt_square(FLAT * pool->sizes[side]))
            return TOPOTIP_OK;
    }
    pool->picture_axes = 2;
    return TOPOTIP_OK;
}

/* Axis k follows the box's edge k where that is not zeros, and else coordinate k. */
static topotip_status follow_edges(const tt_pool *pool, tt_arena *arena,
                                   tt_projection *projection) {
    const size_t axes = projection->axes;
    const tt_matrix edges = tt_new_matrix(arena, axes, axes);
    const tt_matrix inverse = tt_new_matrix(arena, axes, axes);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    for (size_t a = 0; a < axes; a++) {
        const double *edge = pool->lattice ? tt_row(pool->box, a) : NULL;
        projection->wraps[a] = edge && tt_dot(edge, edge, axes) > 0;
        if (edge && projection->wraps[a])
            memcpy(tt_row(edges, a), edge, axes * sizeof *edge);
        else
            tt_row(edges, a)[a] = 1;
    }
    TT_TRY(tt_invert_edges(edges, inverse));
    for (size_t a = 0; a < axes; a++)
        for (size_t k = 0; k < axes; k++) {
            tt_row(projection->back, a)[k] = tt_row(edges, a)[k];
            tt_row(projection->into, a)[k] = tt_row(inverse, k)[a];
        }
    return TOPOTIP_OK;
}

static void divide_into_cells(double size, tt_projection *projection) {
    const size_t cells = projection->axes < TT_GRID_AXES ? CELLS_IN_A_PLANE : CELLS_IN_SPACE;
    projection->size = (double)cells / SPAN;
    for (size_t a = 0; a < projection->axes; a++) {
        projection->cells[a] = projection->wraps[a] ? cells / 2 : cells;
        projection->cell_count *= projection->cells[a];
        const double span = projection->wraps[a] ? 1 : SPAN * fmax(size, LEAST_SIZE);
        const double width = span / (double)projection->cells[a];
        for (size_t k = 0; k < projection->into.columns; k++) {
            tt_row(projection->into, a)[k] /= width;
            tt_row(projection->back, a)[k] *= width;
        }
    }
}

topotip_status tt_make_projection(const tt_pool *pool, const tt_stack *stacks, size_t count,
                                  double size, tt_arena *arena, tt_projection *projection) {
    const size_t d = pool->dimension, axes = pool->picture_axes;
    *projection = (tt_projection){.axes = axes,
                                  .channels = pool->has_orders ? TT_CHANNELS : 1,
                                  .cell_count = 1,
                                  .cells = {1, 1, 1}};
    projection->into = tt_new_matrix(arena, axes, d);
    projection->back = tt_new_matrix(arena, axes, d);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    if (pool->lattice || d == axes) {
        TT_TRY(follow_edges(pool, arena, projection));
    } else {
        TT_TRY(find_principal_axes(stacks, count, arena, projection->into));
        memcpy(projection->back.values, projection->into.values, axes * d * sizeof(double));
    }
    divide_into_cells(size, projection);
    const double peak_of_blur = pow(2 * TT_PI, -(double)axes / 2);
    const size_t points = count == 1
                              ? stacks->layers->pooled
                              : tt_min(tt_count_pooled(stacks[0]), tt_count_pooled(stacks[1]));
    projection->floor = sqrt(FLOOR_POINTS * peak_of_blur / (double)points);
    return TOPOTIP_OK;
}

void tt_project(const tt_projection *projection, const double *centre, const double *point,
                double *place) {
    for (size_t a = 0; a < TT_GRID_AXES; a++) {
        place[a] = 0;
        for (size_t k = 0; a < projection->axes && k < projection->into.columns; k++)
            place[a] += (point[k] - centre[k]) * tt_row(projection->into, a)[k];
    }
}

size_t tt_cell_at(const tt_projection *projection, const double *place) {
    size_t cell = 0;
    for (size_t a = 0; a < projection->axes; a++) {
        const double cells = (double)projection->cells[a];
        double along = place[a] + cells / 2;
        if (projection->wraps[a])
            along -= cells * floor(along / cells);
        if (!(along >= 0 && along < cells))
            return projection->cell_count;
        cell = cell * projection->cells[a] + (size_t)along;
    }
    return cell;
}

double tt_share_in_channel(const tt_layer *layer, size_t point, size_t channel) {
    if (!layer->orders)
        return 1;
    return channel == 0 ? layer->orders[point] : 1 - layer->orders[point];
}

double *tt_new_picture(const tt_projection *projection, tt_arena *arena) {
    return TT_NEW(arena, double, (projection->cell_count + 1) * projection->channels);
}

/* By the binomial weights 1, 4, 6, 4, 1, whose deviation is one cell. */
static void blur_line(double *line, size_t count, size_t stride, bool wraps) {
    double padded[CELLS_IN_A_PLANE + 4] = {0};
    for (size_t i = 0; i < count; i++)
        padded[i + 2] = line[i * stride];
    for (size_t i = 0; wraps && i < 2; i++) {
        padded[i] = padded[count + i];
        padded[count + 2 + i] = padded[2 + i];
    }
    for (size_t i = 0; i < count; i++) {
        const double *near = padded + i;
        line[i * stride] = (near[0] + near[4] + 4 * (near[1] + near[3]) + 6 * near[2]) / 16;
    }
}

static void blur(const tt_projection *projection, double *picture) {
    const size_t values = projection->cell_count * projection->channels;
    size_t stride = values;
    for (size_t a = 0; a < projection->axes; a++) {
        const size_t block = stride;
        stride /= projection->cells[a];
        for (size_t start = 0; start < values; start += block)
            for (size_t offset = 0; offset < stride; offset++)
                blur_line(picture + start + offset, projection->cells[a], stride,
                          projection->wraps[a]);
    }
}

void tt_draw(const tt_projection *projection, const double *centre, tt_stack stack,
             const tt_layer *left_out, double *picture) {
    const size_t channels = projection->channels, values = projection->cell_count * channels;
    memset(picture, 0, values * sizeof *picture);
    double mass = 0;
    for (const tt_layer *layer = stack.layers; layer < stack.layers + stack.count; layer++)
        for (size_t i = 0; layer != left_out && i < layer->pooled; i++) {
            double place[TT_GRID_AXES];
            tt_project(projection, centre, tt_row(layer->points, i), place);
            double *cell = picture + channels * tt_cell_at(projection, place);
            for (size_t c = 0; c < channels; c++)
                cell[c] += layer->masses[i] * tt_share_in_channel(layer, i, c);
            mass += layer->masses[i];
        }
    memset(picture + values, 0, channels * sizeof *picture);
    blur(projection, picture);
    for (size_t i = 0; i < values; i++)
        if (picture[i] > 0)
            picture[i] = sqrt(picture[i] / mass + tt_square(projection->floor)) - projection->floor;
}

double tt_picture_misfit(const tt_projection *projection, const double *a, const double *b) {
    const size_t count = projection->cell_count * projection->channels;
    const double total = tt_dot(a, a, count) + tt_dot(b, b, count);
    return total > 0 ? 1 - 2 * tt_dot(a, b, count) / total : 1;
}

double tt_picture_misfit_within(const tt_projection *projection, const double *a, const double *b) {
    const size_t count = projection->cell_count * projection->channels;
    double within = 0;
    for (size_t i = 0; i < count; i++)
        within += a[i] > 0 ? tt_square(b[i]) : 0;
    const double norms = sqrt(tt_dot(a, a, count) * within);
    return norms > 0 ? 1 - tt_dot(a, b, count) / norms : 1;
}
