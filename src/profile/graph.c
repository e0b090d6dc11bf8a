#include "profile/graph.h"

#include <math.h>
#include <string.h>

#include "profile/sample.h"

/* Enough to cross a saddle near its highest point. */
enum { NEAREST = 10 };

/* A row per point: its nearest neighbours, and last its link towards the root of the tree. */
typedef struct link_table {
    tt_keyed_point *links;
    size_t count, width;
} link_table;

static tt_keyed_point *tree_link(link_table table, size_t point) {
    return &table.links[(point + 1) * table.width - 1];
}

/* Prim's algorithm, which meets each point's distances once. `outside` lists the points that the
 * tree has yet to reach. */
static void find_links(const tt_space *space, const tt_keyed_point *known, link_table table,
                       size_t *outside, double *squares) {
    const size_t n = table.count, nearest = table.width - 1;
    for (size_t i = 0; i < n; i++) {
        outside[i] = i;
        *tree_link(table, i) = (tt_keyed_point){INFINITY, i};
    }
    size_t left = n, next = 0;
    while (left > 0) {
        const size_t point = outside[next];
        left--;
        outside[next] = outside[left];
        tt_squared_distances_from(space, point, 0, n, squares);
        tt_keyed_point *row = table.links + point * table.width;
        if (known)
            memcpy(row, known + point * tt_min(TT_NEIGHBOURS, n - 1), nearest * sizeof *row);
        else
            tt_pick_nearest(squares, n, point, nearest, row);
        double least = INFINITY;
        for (size_t i = 0; i < left; i++) {
            tt_keyed_point *link = tree_link(table, outside[i]);
            if (squares[outside[i]] < link->key)
                *link = (tt_keyed_point){squares[outside[i]], point};
            if (link->key < least) {
                least = link->key;
                next = i;
            }
        }
    }
}

/* Whether the link is a loop, or its other end has the lower number and lists it too. */
static bool is_repeated(link_table table, size_t point, size_t place) {
    const size_t other = table.links[point * table.width + place].row;
    if (other >= point)
        return other == point;
    for (size_t k = 0; k < table.width; k++)
        if (table.links[other * table.width + k].row == point)
            return true;
    return false;
}

/* A counting sort of the links by both of their ends. A repeated link is first made a loop, and so
 * skipped. */
static void list_both_ways(link_table table, tt_neighbour_graph *graph) {
    for (size_t point = table.count; point-- > 0;)
        for (size_t k = 0; k < table.width; k++) {
            tt_keyed_point *link = &table.links[point * table.width + k];
            if (is_repeated(table, point, k)) {
                link->row = point;
                continue;
            }
            graph->starts[point]++;
            graph->starts[link->row]++;
        }
    for (size_t point = 0; point < table.count; point++)
        graph->starts[point + 1] += graph->starts[point];
    graph->shortest = INFINITY;
    for (size_t point = 0; point < table.count; point++)
        for (size_t k = 0; k < table.width; k++) {
            const tt_keyed_point link = table.links[point * table.width + k];
            if (link.row == point)
                continue;
            graph->starts[point]--;
            graph->starts[link.row]--;
            graph->links[graph->starts[point]] = link;
            graph->links[graph->starts[link.row]] = (tt_keyed_point){link.key, point};
            if (link.key < graph->shortest)
                graph->shortest = link.key;
        }
}

topotip_status tt_build_neighbour_graph(const tt_space *space, const tt_keyed_point *known,
                                        tt_arena *arena, tt_neighbour_graph *graph) {
    const size_t n = space->points.rows, width = tt_min(NEAREST, n - 1) + 1;
    const link_table table = {TT_NEW(arena, tt_keyed_point, n * width), n, width};
    size_t *outside = TT_NEW(arena, size_t, n);
    double *squares = TT_NEW(arena, double, n);
    graph->starts = TT_NEW(arena, size_t, n + 1);
    graph->links = TT_NEW(arena, tt_keyed_point, 2 * n * width);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    find_links(space, known, table, outside, squares);
    list_both_ways(table, graph);
    return TOPOTIP_OK;
}
