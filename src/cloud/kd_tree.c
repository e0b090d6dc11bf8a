/* Node k holds a range of the points, and its halves are nodes 2k + 1 and 2k + 2. */
#include "cloud/kd_tree.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/sort.h"
#include "base/work.h"
#include "cloud/cloud.h"

typedef struct tt_split {
    size_t axis;
    double place;
} split;

int tt_by_key(const void *left, const void *right) {
    const tt_keyed_point *a = left, *b = right;
    return a->key != b->key ? TT_COMPARE(a->key, b->key) : TT_COMPARE(a->row, b->row);
}

/* Writes the points' least coordinates, and then their greatest. */
static topotip_status find_bounding_box(tt_matrix points, const tt_keyed_point *order, size_t count,
                                        const volatile int *cancel, double *box) {
    double *low = box, *high = box + points.columns;
    for (size_t k = 0; k < points.columns; k++)
        low[k] = high[k] = tt_row(points, order[0].row)[k];
    for (size_t i = 1; i < count; i++) {
        TT_TRY(tt_check_cancel_at(cancel, i));
        const double *point = tt_row(points, order[i].row);
        for (size_t k = 0; k < points.columns; k++) {
            low[k] = point[k] < low[k] ? point[k] : low[k];
            high[k] = point[k] > high[k] ? point[k] : high[k];
        }
    }
    return TOPOTIP_OK;
}

static size_t widest_axis(const double *box, size_t dimension) {
    const double *low = box, *high = box + dimension;
    size_t widest = 0;
    for (size_t k = 1; k < dimension; k++)
        if (high[k] - low[k] > high[widest] - low[widest])
            widest = k;
    return widest;
}

/* Halves each node at the median of its widest axis. */
static topotip_status split_nodes(tt_matrix points, tt_keyed_point *order,
                                  const volatile int *cancel, const tt_tree *tree) {
    tt_node stack[TT_MAX_TREE_DEPTH] = {tt_root_of(tree)};
    size_t depth = 1;
    while (depth > 0) {
        const tt_node node = stack[--depth];
        const size_t count = node.end - node.start, middle = node.start + count / 2;
        double *box = tt_row(tree->boxes, node.number);
        TT_TRY(find_bounding_box(points, order + node.start, count, cancel, box));
        if (count <= tree->leaf)
            continue;
        const size_t axis = widest_axis(box, points.columns);
        for (size_t i = node.start; i < node.end; i++)
            order[i].key = tt_row(points, order[i].row)[axis];
        TT_TRY(tt_sort(order + node.start, count, sizeof *order, tt_by_key, cancel));
        tree->splits[node.number] = (split){axis, order[middle].key};
        stack[depth++] = (tt_node){2 * node.number + 1, node.start, middle, 0};
        stack[depth++] = (tt_node){2 * node.number + 2, middle, node.end, 0};
    }
    return TOPOTIP_OK;
}

topotip_status tt_build_tree(tt_matrix points, size_t leaf, const volatile int *cancel,
                             tt_arena *arena, tt_tree *tree) {
    const size_t nodes = 4 * points.rows / leaf + 1;
    *tree = (tt_tree){.points = tt_new_matrix(arena, points.rows, points.columns), .leaf = leaf};
    tree->rows = TT_NEW(arena, size_t, points.rows);
    tree->splits = TT_NEW(arena, split, nodes);
    tree->boxes = tt_new_matrix(arena, nodes, 2 * points.columns);
    tt_keyed_point *order = TT_NEW(arena, tt_keyed_point, points.rows);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    for (size_t i = 0; i < points.rows; i++)
        order[i].row = i;
    TT_TRY(split_nodes(points, order, cancel, tree));
    for (size_t i = 0; i < points.rows; i++)
        tree->rows[i] = order[i].row;
    tt_gather_rows(points, false, tree->rows, tree->points);
    return TOPOTIP_OK;
}

void tt_split_node(const tt_tree *tree, tt_node node, const double *point, tt_node *halves) {
    const size_t middle = node.start + (node.end - node.start) / 2;
    const split plane = tree->splits[node.number];
    const double offset = point[plane.axis] - plane.place;
    const tt_node lower = {2 * node.number + 1, node.start, middle, node.square};
    const tt_node upper = {2 * node.number + 2, middle, node.end, node.square};
    halves[0] = offset < 0 ? upper : lower;
    halves[1] = offset < 0 ? lower : upper;
    if (offset * offset > node.square)
        halves[0].square = offset * offset;
}

static void insert_if_nearer(tt_keyed_point candidate, size_t count, tt_keyed_point *nearest) {
    size_t place = count - 1;
    if (tt_by_key(&candidate, &nearest[place]) >= 0)
        return;
    for (; place > 0 && tt_by_key(&candidate, &nearest[place - 1]) < 0; place--)
        nearest[place] = nearest[place - 1];
    nearest[place] = candidate;
}

void tt_find_nearest(const tt_tree *tree, const double *point, size_t count,
                     tt_keyed_point *nearest) {
    for (size_t k = 0; k < count; k++)
        nearest[k] = (tt_keyed_point){INFINITY, SIZE_MAX};
    tt_node stack[TT_MAX_TREE_DEPTH];
    stack[0] = tt_root_of(tree);
    size_t depth = 1;
    while (depth > 0) {
        const tt_node node = stack[--depth];
        if (node.square > nearest[count - 1].key)
            continue;
        if (node.end - node.start <= tree->leaf) {
            for (size_t i = node.start; i < node.end; i++) {
                const double square =
                    tt_squared_distance(point, tt_row(tree->points, i), tree->points.columns);
                if (square <= nearest[count - 1].key)
                    insert_if_nearer((tt_keyed_point){square, tree->rows[i]}, count, nearest);
            }
            continue;
        }
        tt_split_node(tree, node, point, stack + depth);
        depth += 2;
    }
}

topotip_status topotip_nearest_rows(topotip_cloud cloud, const double *places, size_t count,
                                    size_t *rows, topotip_error *error) {
    TT_TRY(tt_check_open_space(cloud, "finding nearest points", error));
    tt_arena arena = {0};
    tt_tree tree;
    const topotip_status status =
        tt_build_tree(tt_points_of(cloud), TT_DEFAULT_LEAF_SIZE, NULL, &arena, &tree);
    for (size_t i = 0; i < count && status == TOPOTIP_OK; i++) {
        tt_keyed_point nearest;
        tt_find_nearest(&tree, places + i * cloud.dimension, 1, &nearest);
        rows[i] = nearest.row < cloud.count ? nearest.row : 0;
    }
    tt_release(arena);
    return tt_explain(status, error);
}
