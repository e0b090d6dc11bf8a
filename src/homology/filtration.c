#include "homology/filtration.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"

enum { DIGIT_BITS = 11, DIGITS = 3, RADIX = 1 << DIGIT_BITS };

/* Lists every edge up to the enclosing radius or `radius`, and returns their number. `spare` has
 * two rows of zeros. */
static size_t list_edges(const tt_space *vertices, double radius, tt_matrix spare, tt_edge *edges) {
    double *farthest = tt_row(spare, 0), *squares = tt_row(spare, 1);
    size_t count = 0;
    for (uint32_t high = 1; high < spare.columns; high++) {
        double reach = 0;
        tt_squared_row(vertices, high, 0, high, squares);
        for (uint32_t low = 0; low < high; low++) {
            const double length = sqrt(squares[low]);
            edges[count++] = (tt_edge){length, high, low};
            reach = length > reach ? length : reach;
            farthest[low] = length > farthest[low] ? length : farthest[low];
        }
        farthest[high] = reach;
    }
    for (size_t i = 0; i < spare.columns; i++)
        radius = fmin(radius, farthest[i]);
    radius *= 1 + 2 * TT_TIE_TOLERANCE; /* keeps the edges that tie with it */

    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        edges[kept] = edges[i];
        kept += edges[i].length <= radius;
    }
    return kept;
}

/* The leading bits of a length, which order as the lengths do. */
static uint64_t leading_bits(tt_edge edge) {
    uint64_t bits;
    memcpy(&bits, &edge.length, sizeof bits);
    return bits >> (63 - DIGITS * DIGIT_BITS);
}

static void sort_by_digit(const tt_edge *from, tt_edge *to, size_t count, int digit) {
    const int shift = digit * DIGIT_BITS;
    uint32_t starts[RADIX + 1] = {0};
    for (size_t i = 0; i < count; i++)
        starts[(leading_bits(from[i]) >> shift) % RADIX + 1]++;
    for (size_t value = 1; value < RADIX; value++)
        starts[value] += starts[value - 1];
    for (size_t i = 0; i < count; i++)
        to[starts[(leading_bits(from[i]) >> shift) % RADIX]++] = from[i];
}

/* Equal lengths go in descending colexicographic order. */
static int by_entry(const void *left, const void *right) {
    const tt_edge *a = left, *b = right;
    if (a->length != b->length)
        return TT_COMPARE(a->length, b->length);
    return a->high != b->high ? TT_COMPARE(b->high, a->high) : TT_COMPARE(b->low, a->low);
}

/* A radix sort on the leading bits leaves only short runs to compare. Overwrites `unsorted`. */
static void sort_edges(tt_edge *unsorted, tt_edge *edges, size_t count) {
    sort_by_digit(unsorted, edges, count, 0);
    sort_by_digit(edges, unsorted, count, 1);
    sort_by_digit(unsorted, edges, count, 2);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && leading_bits(edges[end]) == leading_bits(edges[start]))
            end++;
        if (end - start > 1)
            qsort(edges + start, end - start, sizeof *edges, by_entry);
    }
}

static void level_ties(tt_edge *edges, size_t count) {
    for (size_t start = 0, end = 0; start < count; start = end) {
        const double length = edges[start].length;
        bool levelled = false;
        for (; end < count && edges[end].length <= length * (1 + TT_TIE_TOLERANCE); end++) {
            levelled |= edges[end].length != length;
            edges[end].length = length;
        }
        if (levelled)
            qsort(edges + start, end - start, sizeof *edges, by_entry);
    }
}

static topotip_status order_edges(const tt_space *vertices, double threshold, tt_arena *arena,
                                  tt_filtration *filtration) {
    const size_t n = filtration->vertex_count;
    tt_arena scratch = {0};
    tt_edge *unsorted = TT_NEW(&scratch, tt_edge, n * (n - 1) / 2);
    const tt_matrix spare = tt_new_matrix(&scratch, 2, n);
    const size_t count = scratch.failed ? 0 : list_edges(vertices, threshold, spare, unsorted);
    tt_edge *edges = TT_NEW(arena, tt_edge, count);
    const bool failed = scratch.failed || arena->failed;
    if (!failed) {
        sort_edges(unsorted, edges, count);
        level_ties(edges, count);
        filtration->edges = edges;
        filtration->edge_count = count;
    }
    tt_release(scratch);
    return failed ? TOPOTIP_NO_MEMORY : TOPOTIP_OK;
}

topotip_status tt_build_filtration(const tt_space *vertices, double threshold, topotip_ties ties,
                                   tt_arena *arena, tt_filtration *filtration) {
    const size_t n = vertices->points.rows;
    *filtration = (tt_filtration){.vertex_count = n, .ties = ties};
    TT_TRY(order_edges(vertices, threshold, arena, filtration));
    uint32_t *ranks = TT_NEW(arena, uint32_t, n * n);
    if (!ranks)
        return TOPOTIP_NO_MEMORY;
    memset(ranks, 0xff, n * n * sizeof *ranks);
    for (uint32_t rank = 0; rank < filtration->edge_count; rank++) {
        const tt_edge edge = filtration->edges[rank];
        ranks[edge.high * n + edge.low] = ranks[edge.low * n + edge.high] = rank;
    }
    filtration->ranks = ranks;
    return TOPOTIP_OK;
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
    return ~(top << 42 | middle << 21 | bottom);
}

static uint32_t nearest_apex(const tt_filtration *filtration, uint32_t rank) {
    const tt_edge edge = filtration->edges[rank];
    uint32_t side = rank;
    for (uint32_t apex = 0; apex < filtration->vertex_count; apex++) {
        const uint32_t candidate = younger_side(filtration, edge, apex);
        side = candidate < side ? candidate : side;
    }
    if (side == rank)
        return TT_NONE;
    const tt_edge joining = filtration->edges[side];
    return joining.high == edge.high || joining.high == edge.low ? joining.low : joining.high;
}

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
