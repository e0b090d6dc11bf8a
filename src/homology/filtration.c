#include "homology/filtration.h"

#include <math.h>
#include <stdlib.h>

#include "base/simd.h"
#include "cloud/pairs.h"

/* How many of the ascending values, `stride` bytes apart, are at most `bound`. */
static size_t count_up_to(const double *values, size_t stride, size_t count, double bound) {
    size_t low = 0;
    while (low < count) {
        const size_t middle = low + (count - low) / 2;
        if (*(const double *)((const char *)values + middle * stride) <= bound)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

tt_span tt_slab_around(const tt_filtration *filtration, size_t vertex, double length) {
    const double *x = filtration->vertices.columns.values,
                 reach = length * (1 + 1e-9) + 1e-15 * fabs(x[vertex]);
    return (tt_span){count_up_to(x, sizeof *x, vertex, x[vertex] - reach),
                     count_up_to(x, sizeof *x, filtration->vertex_count, x[vertex] + reach)};
}

const double *tt_squares_below(const tt_filtration *filtration, tt_span lows) {
    if (filtration->squares)
        return filtration->squares + tt_pairs_among(lows.end);
    double *squares = filtration->workspace.values;
    tt_squared_distances_from(&filtration->vertices, lows.end, lows.first, lows.end, squares);
    return squares;
}

/* The edge has the length of the last that is no longer than it, since ties take the least. */
uint32_t tt_search_rank(const tt_filtration *filtration, uint32_t a, uint32_t b) {
    const double length = sqrt(tt_squared_between(&filtration->vertices, a, b));
    if (length > filtration->radius || filtration->edge_count == 0)
        return TT_NONE;
    const size_t end = count_up_to(&filtration->edges->length, sizeof *filtration->edges,
                                   filtration->edge_count, length);
    if (end == 0)
        return TT_NONE;
    const tt_edge wanted = {filtration->edges[end - 1].length, (uint32_t)tt_max(a, b),
                            (uint32_t)tt_min(a, b)};
    if (tt_compare_edges(&wanted, &filtration->edges[end - 1]) == 0)
        return (uint32_t)(end - 1);
    const tt_edge *found =
        bsearch(&wanted, filtration->edges, end, sizeof wanted, tt_compare_edges);
    return found ? (uint32_t)(found - filtration->edges) : TT_NONE;
}

uint32_t tt_batch_end(const tt_filtration *filtration, uint32_t rank) {
    uint32_t end = rank + 1;
    if (filtration->ties == TOPOTIP_TIES_INDEX)
        while (end < filtration->edge_count &&
               filtration->edges[end].length == filtration->edges[rank].length)
            end++;
    return end;
}

/* The rank of the younger of the two sides that join `apex` to the edge. */
static uint32_t younger_side(const tt_filtration *filtration, tt_edge edge, uint32_t apex) {
    const uint32_t a = tt_rank(filtration, edge.high, apex);
    const uint32_t b = tt_rank(filtration, edge.low, apex);
    return a > b ? a : b;
}

uint64_t tt_triangle_order(const tt_filtration *filtration, uint32_t rank, uint32_t apex) {
    const tt_edge edge = filtration->edges[rank];
    if (filtration->ties == TOPOTIP_TIES_GEOMETRIC)
        return younger_side(filtration, edge, apex);
    const uint64_t top = tt_max(edge.high, apex), bottom = tt_min(edge.low, apex);
    const uint64_t middle = (uint64_t)edge.high + edge.low + apex - top - bottom;
    /* Descending colexicographic order, with 21 bits for each vertex. */
    return ~(top << 42 | middle << 21 | bottom);
}

/* The least younger side among the triangles on an edge, or the edge's own rank if none
 * is older. */
TT_CLONED static uint32_t least_side_by_rank(const tt_filtration *filtration, uint32_t rank) {
    const size_t n = filtration->vertex_count;
    const tt_edge edge = filtration->edges[rank];
    const uint32_t *a = filtration->ranks + edge.high * n, *b = filtration->ranks + edge.low * n;
    uint32_t side = rank;
    for (size_t apex = 0; apex < n; apex++) {
        const uint32_t candidate = a[apex] > b[apex] ? a[apex] : b[apex];
        side = candidate < side ? candidate : side;
    }
    return side;
}

/* Ranks are searched for only where lengths cannot decide. */
static uint32_t least_side_by_length(const tt_filtration *filtration, uint32_t rank) {
    const tt_edge edge = filtration->edges[rank];
    const tt_span slab = {tt_slab_around(filtration, edge.high, edge.length).first,
                          tt_slab_around(filtration, edge.low, edge.length).end};
    double *a = tt_row(filtration->workspace, 0), *b = tt_row(filtration->workspace, 1),
           least = INFINITY;
    tt_squared_distances_from(&filtration->vertices, edge.high, slab.first, slab.end, a);
    tt_squared_distances_from(&filtration->vertices, edge.low, slab.first, slab.end, b);
    for (size_t apex = slab.first; apex < slab.end; apex++) {
        a[apex] = a[apex] > b[apex] ? a[apex] : b[apex];
        least = a[apex] < least ? a[apex] : least;
    }
    uint32_t side = rank;
    for (size_t apex = slab.first; apex < slab.end; apex++)
        if (a[apex] <= least * (1 + 8 * TT_TIE_TOLERANCE))
            side = (uint32_t)tt_min(side, younger_side(filtration, edge, (uint32_t)apex));
    return side;
}

/* tt_apparent_apex under geometric ties. */
static uint32_t nearest_apex(const tt_filtration *filtration, uint32_t rank) {
    const tt_edge edge = filtration->edges[rank];
    const uint32_t side = filtration->ranks ? least_side_by_rank(filtration, rank)
                                            : least_side_by_length(filtration, rank);
    if (side == rank)
        return TT_NONE;
    const tt_edge joining = filtration->edges[side];
    return joining.high == edge.high || joining.high == edge.low ? joining.low : joining.high;
}

/* tt_apparent_apex under index ties. */
static uint32_t highest_apex(const tt_filtration *filtration, uint32_t rank) {
    const tt_edge edge = filtration->edges[rank];
    for (uint32_t apex = (uint32_t)filtration->vertex_count; apex-- > 0;) {
        const uint32_t side = younger_side(filtration, edge, apex);
        if (side < rank)
            return apex;
        if (side != TT_NONE && filtration->edges[side].length == edge.length)
            break;
    }
    return TT_NONE;
}

uint32_t tt_apparent_apex(const tt_filtration *filtration, uint32_t rank) {
    return filtration->ties == TOPOTIP_TIES_GEOMETRIC ? nearest_apex(filtration, rank)
                                                      : highest_apex(filtration, rank);
}
