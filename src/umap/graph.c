#include "umap/graph.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/numbers.h"
#include "base/sort.h"
#include "base/work.h"
#include "cloud/kd_tree.h"

/* As in umap-learn, a point counts as one of its own neighbours. */
enum { NEIGHBOURS = 15, BISECTIONS = 40 };

/* A link's strength is exp(-(d - rho) / sigma), where rho is the distance to the nearest distinct
 * point. Bisection finds the sigma at which the strengths sum to log2 of the number
 * of neighbours. */
static void link_point(const tt_tree *tree, tt_matrix points, size_t row, size_t count,
                       tt_link *links) {
    tt_keyed_point nearest[NEIGHBOURS];
    double excesses[NEIGHBOURS], rho = 0, farthest = 0;
    tt_find_nearest(tree, tt_row(points, row), count + 1, nearest);
    bool passed_self = false;
    for (size_t k = 0; k < count; k++) {
        if (nearest[k].row == row)
            passed_self = true;
        const tt_keyed_point neighbour = nearest[passed_self ? k + 1 : k];
        const double distance = sqrt(neighbour.key);
        if (rho == 0)
            rho = distance;
        farthest = distance;
        excesses[k] = distance - rho;
        links[k] = (tt_link){(uint32_t)row, (uint32_t)neighbour.row, 1};
    }
    double low = 1e-3 * farthest, high = 1e6 * low;
    for (int step = 0; step < BISECTIONS && high > 1.0001 * low; step++) {
        const double sigma = sqrt(low * high);
        double sum = 0;
        for (size_t k = 0; k < count; k++) {
            links[k].strength = (float)exp(-excesses[k] / sigma);
            sum += links[k].strength;
        }
        if (sum > log2((double)count + 1))
            high = sigma;
        else
            low = sigma;
    }
}

static int by_ends(const void *left, const void *right) {
    const tt_link *a = left, *b = right;
    return a->from != b->from ? TT_COMPARE(a->from, b->from) : TT_COMPARE(a->to, b->to);
}

/* Symmetrises the graph: the strengths a and b of a link's two directions become a + b - a b. The
 * array of links has space for twice as many. */
static topotip_status fuzzy_union(tt_fuzzy_graph *graph, const volatile int *cancel) {
    tt_link *links = graph->links;
    const size_t count = graph->link_count;
    for (size_t i = 0; i < count; i++) {
        TT_TRY(tt_check_cancel_at(cancel, i));
        links[count + i] = (tt_link){links[i].to, links[i].from, links[i].strength};
    }
    TT_TRY(tt_sort(links, 2 * count, sizeof *links, by_ends, cancel));
    size_t kept = 0;
    for (size_t i = 0; i < 2 * count; i++) {
        TT_TRY(tt_check_cancel_at(cancel, i));
        const tt_link link = links[i];
        if (kept > 0 && by_ends(&links[kept - 1], &link) == 0) {
            const float other = links[kept - 1].strength;
            links[kept - 1].strength = other + link.strength - other * link.strength;
        } else if (link.strength > 0) {
            links[kept++] = link;
        }
    }
    graph->link_count = kept;
    return TOPOTIP_OK;
}

topotip_status tt_build_fuzzy_graph(tt_matrix points, const topotip_settings *settings,
                                    tt_arena *arena, tt_fuzzy_graph *graph) {
    const size_t n = points.rows, count = tt_min(NEIGHBOURS, n) - 1;
    tt_link *links = TT_NEW(arena, tt_link, 2 * n * count);
    tt_tree tree;
    TT_TRY(tt_build_tree(points, TT_DEFAULT_LEAF_SIZE, settings->cancel, arena, &tree));
#pragma omp parallel for schedule(dynamic, 256) num_threads((int)tt_thread_count(settings))
    for (size_t row = 0; row < n; row++)
        if (!tt_is_cancelled(settings))
            link_point(&tree, points, row, count, links + row * count);
    TT_TRY(tt_check_cancel(settings->cancel));
    *graph = (tt_fuzzy_graph){.point_count = n, .link_count = n * count, .links = links};
    return fuzzy_union(graph, settings->cancel);
}
