#include "umap/graph.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/numbers.h"
#include "cloud/neighbours.h"

/* A point counts among its own. */
enum { NEIGHBOURS = 15, BISECTIONS = 40 };

/* Strengths are 1 out to the nearest distinct point, and then fall off at the rate that makes them
 * sum to log2 of the number of neighbours. */
static void link_point(const tt_tree *tree, tt_matrix points, size_t row, size_t count,
                       tt_link *links) {
    tt_keyed_point nearest[NEIGHBOURS];
    double excesses[NEIGHBOURS], closest = 0, farthest = 0;
    tt_find_nearest(tree, tt_row(points, row), count + 1, nearest);
    for (size_t k = 0, skipped = 0; k < count; k++) {
        skipped |= nearest[k].row == row;
        const double distance = sqrt(nearest[k + skipped].key);
        closest = closest > 0 ? closest : distance;
        farthest = distance;
        excesses[k] = distance - closest;
        links[k] = (tt_link){(uint32_t)row, (uint32_t)nearest[k + skipped].row, 1};
    }
    double low = 1e-3 * farthest, high = 1e6 * low;
    for (int step = 0; step < BISECTIONS && high > 1.0001 * low; step++) {
        const double width = sqrt(low * high);
        double sum = 0;
        for (size_t k = 0; k < count; k++)
            sum += links[k].strength = (float)exp(-excesses[k] / width);
        *(sum > log2((double)count + 1) ? &high : &low) = width;
    }
}

static int by_ends(const void *left, const void *right) {
    const tt_link *a = left, *b = right;
    return a->from != b->from ? TT_COMPARE(a->from, b->from) : TT_COMPARE(a->to, b->to);
}

/* A link holds if either of its ends says so. */
static size_t fuzzy_union(tt_link *links, size_t count) {
    for (size_t i = 0; i < count; i++)
        links[count + i] = (tt_link){links[i].to, links[i].from, links[i].strength};
    qsort(links, 2 * count, sizeof *links, by_ends);
    size_t kept = 0;
    for (size_t i = 0; i < 2 * count; i++) {
        tt_link link = links[i];
        if (i + 1 < 2 * count && by_ends(&link, &links[i + 1]) == 0) {
            const float other = links[++i].strength;
            link.strength = link.strength + other - link.strength * other;
        }
        links[kept] = link;
        kept += link.strength > 0;
    }
    return kept;
}

topotip_status tt_build_fuzzy_graph(tt_matrix points, size_t threads, tt_arena *arena,
                                    tt_fuzzy_graph *graph) {
    const size_t n = points.rows, count = tt_min(NEIGHBOURS, n) - 1;
    tt_link *links = TT_NEW(arena, tt_link, 2 * n * count);
    tt_tree tree;
    TT_TRY(tt_build_tree(points, TT_DEFAULT_LEAF_SIZE, arena, &tree));
#pragma omp parallel for schedule(dynamic, 256) num_threads((int)threads)
    for (size_t row = 0; row < n; row++)
        link_point(&tree, points, row, count, links + row * count);
    *graph = (tt_fuzzy_graph){n, fuzzy_union(links, n * count), links};
    return TOPOTIP_OK;
}
