/* Each point walks the k-d tree outwards. A few neighbours that it has met serve as witnesses: a
 * point or a whole box is passed over if a witness lies in the lune of the edge to it. */
#include "homology/births.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/numbers.h"
#include "base/work.h"
#include "cloud/kd_tree.h"

enum { MAX_WITNESSES = 32, LEAF_SIZE = 8 };

/* Applied to squared lengths, so that a point which only ties with the edge is not in its lune. */
static const double STRICTLY_INSIDE = 1 - 1e-9;

typedef struct lune_search {
    tt_tree tree;
    const double *point;
    size_t place, witness_count;
    const double *witnesses[MAX_WITNESSES];
    double squares[MAX_WITNESSES]; /* of their distances from the point */
    size_t *places;                /* per row, in the tree */
    tt_list edges;                 /* that no witness has ruled out */
    bool failed;
} lune_search;

/* Whether one witness lies in the lune of the edge to every point of the box. */
static bool can_prune(const lune_search *search, const double *low, const double *high) {
    const size_t d = search->tree.points.columns;
    double nearest = 0, farthest = 0;
    for (size_t k = 0; k < d; k++) {
        const double below = low[k] - search->point[k], above = search->point[k] - high[k];
        const double outside = below > above ? below : above;
        nearest += tt_square(outside > 0 ? outside : 0);
        farthest += tt_square(below < above ? below : above);
    }
    for (size_t w = 0; w < search->witness_count; w++) {
        if (search->squares[w] >= STRICTLY_INSIDE * nearest)
            continue;
        /* The maximum over x in the box of |x - witness|^2 - |x - point|^2, which is linear
         * in x. */
        double excess = search->squares[w];
        for (size_t k = 0; k < d; k++) {
            const double step = search->witnesses[w][k] - search->point[k];
            excess -= 2 * step * ((step > 0 ? low[k] : high[k]) - search->point[k]);
        }
        if (excess < (STRICTLY_INSIDE - 1) * farthest)
            return true;
    }
    return false;
}

static bool has_empty_lune(const void *context, tt_edge edge) {
    const lune_search *search = context;
    const tt_matrix points = search->tree.points;
    const size_t place = search->places[edge.high];
    const double *point = tt_row(points, place), *other = tt_row(points, search->places[edge.low]),
                 square = tt_square(edge.length);
    /* Rows are tried alternately after and before the point's own, since near rows are
     * near points. */
    for (size_t k = 0; k < points.rows; k++) {
        const size_t offset = k % 2 == 1 ? k / 2 + 1 : points.rows - k / 2;
        const size_t i = (place + offset) % points.rows;
        if (tt_squared_distance(tt_row(points, i), other, points.columns) <
                STRICTLY_INSIDE * square &&
            tt_squared_distance(tt_row(points, i), point, points.columns) <
                STRICTLY_INSIDE * square)
            return false;
    }
    return true;
}

static void visit_point(lune_search *search, size_t place) {
    const double *other = tt_row(search->tree.points, place);
    const size_t d = search->tree.points.columns;
    const double square = tt_squared_distance(search->point, other, d);
    for (size_t w = 0; w < search->witness_count; w++)
        if (search->squares[w] < STRICTLY_INSIDE * square &&
            tt_squared_distance(search->witnesses[w], other, d) < STRICTLY_INSIDE * square)
            return;
    if (square > 0 && search->witness_count < MAX_WITNESSES) {
        search->witnesses[search->witness_count] = other;
        search->squares[search->witness_count] = square;
        search->witness_count++;
    }
    const size_t high = search->tree.rows[search->place], low = search->tree.rows[place];
    if (low >= high) /* an edge with an empty lune is met from both ends */
        return;
    tt_edge *edge = TT_APPEND(&search->edges, tt_edge);
    if (edge)
        *edge = (tt_edge){sqrt(square), (uint32_t)high, (uint32_t)low};
    else
        search->failed = true;
}

static void walk(lune_search *search) {
    tt_node stack[TT_MAX_TREE_DEPTH];
    stack[0] = tt_root_of(&search->tree);
    search->witness_count = 0;
    size_t depth = 1;
    while (depth > 0) {
        const tt_node n = stack[--depth];
        const double *low = tt_row(search->tree.boxes, n.number);
        if (can_prune(search, low, low + search->tree.points.columns))
            continue;
        if (n.end - n.start > search->tree.leaf) {
            tt_split_node(&search->tree, n, search->point, stack + depth);
            depth += 2;
        } else {
            for (size_t i = n.start; i < n.end; i++)
                visit_point(search, i);
        }
    }
}

static topotip_status list_edges(tt_matrix points, const volatile int *cancel, tt_arena *scratch,
                                 lune_search *search) {
    search->places = TT_NEW(scratch, size_t, points.rows);
    TT_TRY(tt_build_tree(points, LEAF_SIZE, cancel, scratch, &search->tree));
    for (size_t i = 0; i < points.rows && !search->failed; i++) {
        TT_TRY(tt_check_cancel(cancel));
        search->places[search->tree.rows[i]] = i;
        search->place = i;
        search->point = tt_row(search->tree.points, i);
        walk(search);
    }
    return search->failed ? TOPOTIP_NO_MEMORY : TOPOTIP_OK;
}

topotip_status tt_skeleton_by_tree(tt_matrix points, const volatile int *cancel, tt_arena *arena,
                                   tt_skeleton *skeleton) {
    tt_arena scratch = {0};
    lune_search search = {0};
    topotip_status status = list_edges(points, cancel, &scratch, &search);
    if (status == TOPOTIP_OK)
        status = tt_make_skeleton(&search.edges, &(tt_space){.points = points},
                                  (tt_lune_test){has_empty_lune, &search}, cancel, arena, skeleton);
    free(search.edges.items);
    tt_release(scratch);
    return status;
}
