/* Node k holds a range of the points, and its halves are nodes 2k + 1 and 2k + 2. */
#include "cloud/neighbours.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#include "base/error.h"
#include "cloud/cloud.h"

enum { LEAF = 16, DEEPEST = 64 };

typedef struct tt_split {
    size_t axis;
    double place;
} split;

typedef struct node {
    size_t number, start, end;
    double square; /* no point in it is nearer to the one sought */
} node;

static int nearest_first(const void *left, const void *right) {
    const tt_neighbour *a = left, *b = right;
    return a->square != b->square ? TT_COMPARE(a->square, b->square) : TT_COMPARE(a->row, b->row);
}

static size_t widest_axis(tt_matrix points, const tt_neighbour *order, size_t count) {
    size_t widest = 0;
    double most = 0;
    for (size_t k = 0; k < points.columns; k++) {
        double low = INFINITY, high = -INFINITY;
        for (size_t i = 0; i < count; i++) {
            const double x = tt_row(points, order[i].row)[k];
            low = x < low ? x : low;
            high = x > high ? x : high;
        }
        widest = high - low > most ? k : widest;
        most = fmax(high - low, most);
    }
    return widest;
}

static void divide(tt_matrix points, tt_neighbour *order, split *splits) {
    node stack[DEEPEST] = {{0, 0, points.rows, 0}};
    for (size_t depth = 1; depth > 0;) {
        const node n = stack[--depth];
        const size_t count = n.end - n.start, middle = n.start + count / 2;
        if (count <= LEAF)
            continue;
        const size_t axis = widest_axis(points, order + n.start, count);
        for (size_t i = n.start; i < n.end; i++)
            order[i].square = tt_row(points, order[i].row)[axis];
        qsort(order + n.start, count, sizeof *order, nearest_first);
        splits[n.number] = (split){axis, order[middle].square};
        stack[depth++] = (node){2 * n.number + 1, n.start, middle, 0};
        stack[depth++] = (node){2 * n.number + 2, middle, n.end, 0};
    }
}

topotip_status tt_build_tree(tt_matrix points, tt_arena *arena, tt_tree *tree) {
    tree->points = tt_new_matrix(arena, points.rows, points.columns);
    tree->rows = TT_NEW(arena, size_t, points.rows);
    tree->splits = TT_NEW(arena, split, 2 * points.rows / LEAF + 1);
    tt_neighbour *order = TT_NEW(arena, tt_neighbour, points.rows);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    for (size_t i = 0; i < points.rows; i++)
        order[i].row = i;
    divide(points, order, tree->splits);
    for (size_t i = 0; i < points.rows; i++)
        tree->rows[i] = order[i].row;
    tt_take_points(points, false, tree->rows, tree->points);
    return TOPOTIP_OK;
}

static void offer(tt_neighbour candidate, size_t count, tt_neighbour *nearest) {
    size_t place = count;
    for (; place > 0 && nearest_first(&candidate, &nearest[place - 1]) < 0; place--)
        if (place < count)
            nearest[place] = nearest[place - 1];
    if (place < count)
        nearest[place] = candidate;
}

void tt_find_nearest(const tt_tree *tree, const double *point, size_t count,
                     tt_neighbour *nearest) {
    for (size_t k = 0; k < count; k++)
        nearest[k] = (tt_neighbour){INFINITY, SIZE_MAX};
    node stack[DEEPEST];
    stack[0] = (node){0, 0, tree->points.rows, 0};
    for (size_t depth = 1; depth > 0;) {
        const node n = stack[--depth];
        if (n.square > nearest[count - 1].square)
            continue;
        if (n.end - n.start <= LEAF) {
            for (size_t i = n.start; i < n.end; i++) {
                const double square =
                    tt_squared_distance(point, tt_row(tree->points, i), tree->points.columns);
                if (square <= nearest[count - 1].square)
                    offer((tt_neighbour){square, tree->rows[i]}, count, nearest);
            }
            continue;
        }
        const size_t middle = n.start + (n.end - n.start) / 2;
        const double past = point[tree->splits[n.number].axis] - tree->splits[n.number].place;
        node halves[] = {{2 * n.number + 1, n.start, middle, n.square},
                         {2 * n.number + 2, middle, n.end, n.square}};
        halves[past < 0].square = past * past > n.square ? past * past : n.square;
        stack[depth++] = halves[past < 0];
        stack[depth++] = halves[past >= 0];
    }
}

topotip_status topotip_nearest_rows(topotip_cloud cloud, const double *places, size_t count,
                                    size_t *rows, topotip_error *error) {
    TT_TRY(tt_check_open_space(cloud, "finding nearest points", error));
    tt_arena arena = {0};
    tt_tree tree;
    const topotip_status status = tt_build_tree(tt_points_of(cloud), &arena, &tree);
    for (size_t i = 0; i < count && status == TOPOTIP_OK; i++) {
        tt_neighbour nearest;
        tt_find_nearest(&tree, places + i * cloud.dimension, 1, &nearest);
        rows[i] = nearest.row < cloud.count ? nearest.row : 0;
    }
    tt_release(arena);
    return tt_explain(status, error);
}
