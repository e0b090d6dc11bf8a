#include "homology/edges.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/simd.h"
#include "base/work.h"

/* A digit's counters fit in the first-level cache. Short runs are sorted by insertion. */
enum { MAX_DIGIT_BITS = 13, SHORT_RUN = 24 };

/* Lengths are computed in tiles of so many high ends by so many low ends, which stay
 * in registers. */
enum { TILE_HIGHS = 4, TILE_LOWS = 2 * TT_LANES };

int tt_compare_edges(const void *left, const void *right) {
    const tt_edge *a = left, *b = right;
    if (a->length != b->length)
        return TT_COMPARE(a->length, b->length);
    return a->high != b->high ? TT_COMPARE(b->high, a->high) : TT_COMPARE(b->low, a->low);
}

/* The bits of a non-negative double, read as an integer, have the same order as it does. An edge's
 * radix key is (bits - least) >> shift, and has two digits. */
typedef struct radix {
    uint64_t least;
    int shift, digit_bits;
} radix;

static uint64_t bits_of(tt_edge edge) {
    uint64_t bits;
    memcpy(&bits, &edge.length, sizeof bits);
    return bits;
}

static uint64_t key_of(radix keys, tt_edge edge) {
    return (bits_of(edge) - keys.least) >> keys.shift;
}

static radix choose_radix(const tt_edge *edges, size_t count) {
    radix keys = {.least = UINT64_MAX, .digit_bits = 4};
    uint64_t most = 0;
    for (size_t i = 0; i < count; i++) {
        keys.least = bits_of(edges[i]) < keys.least ? bits_of(edges[i]) : keys.least;
        most = bits_of(edges[i]) > most ? bits_of(edges[i]) : most;
    }
    while (keys.digit_bits < MAX_DIGIT_BITS && ((size_t)1 << (2 * keys.digit_bits)) < 4 * count)
        keys.digit_bits++;
    const uint64_t key_count = (uint64_t)1 << (2 * keys.digit_bits);
    while (((most - keys.least) >> keys.shift) >= key_count)
        keys.shift++;
    return keys;
}

/* One stable counting sort, by the key's low digit (0) or its high one (1). */
static topotip_status sort_by_digit(const tt_edge *from, tt_edge *to, size_t count, radix keys,
                                    int digit, const volatile int *cancel) {
    TT_TRY(tt_check_cancel(cancel));
    const uint64_t mask = ((uint64_t)1 << keys.digit_bits) - 1;
    uint32_t starts[(1 << MAX_DIGIT_BITS) + 1];
    memset(starts, 0, (mask + 2) * sizeof *starts);
    keys.shift += digit * keys.digit_bits;
    for (size_t i = 0; i < count; i++)
        starts[(key_of(keys, from[i]) & mask) + 1]++;
    for (size_t value = 1; value <= mask; value++)
        starts[value] += starts[value - 1];
    for (size_t i = 0; i < count; i++) {
        TT_TRY(tt_check_cancel_at(cancel, i));
        const uint64_t value = key_of(keys, from[i]) & mask;
        to[starts[value]++] = from[i];
    }
    return TOPOTIP_OK;
}

static void sort_run(tt_edge *edges, size_t count) {
    if (count > SHORT_RUN) {
        qsort(edges, count, sizeof *edges, tt_compare_edges);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        const tt_edge edge = edges[i];
        size_t place = i;
        for (; place > 0 && tt_compare_edges(&edge, &edges[place - 1]) < 0; place--)
            edges[place] = edges[place - 1];
        edges[place] = edge;
    }
}

/* Gives the edges of each tie its least length, and restores their order. */
static void merge_ties(tt_edge *edges, size_t count) {
    for (size_t start = 0, end = 0; start < count; start = end) {
        const double length = edges[start].length;
        bool changed = false;
        for (; end < count && edges[end].length <= length * (1 + TT_TIE_TOLERANCE); end++) {
            if (edges[end].length != length)
                changed = true;
            edges[end].length = length;
        }
        if (changed)
            sort_run(edges + start, end - start);
    }
}

/* The radix sort leaves only short runs to compare. */
topotip_status tt_order_edges(tt_edge *edges, size_t count, const volatile int *cancel) {
    if (count == 0)
        return TOPOTIP_OK;
    tt_edge *workspace = malloc(count * sizeof *workspace);
    if (!workspace)
        return TOPOTIP_NO_MEMORY;
    const radix keys = choose_radix(edges, count);
    topotip_status status = sort_by_digit(edges, workspace, count, keys, 0, cancel);
    if (status == TOPOTIP_OK)
        status = sort_by_digit(workspace, edges, count, keys, 1, cancel);
    free(workspace);
    TT_TRY(status);
    for (size_t start = 0, end = 0, run = 0; start < count; start = end, run++) {
        TT_TRY(tt_check_cancel_at(cancel, run));
        while (end < count && key_of(keys, edges[end]) == key_of(keys, edges[start]))
            end++;
        if (end - start > 1)
            sort_run(edges + start, end - start);
    }
    merge_ties(edges, count);
    return TOPOTIP_OK;
}

static void put_edge(tt_edge *edges, size_t high, size_t low, double square) {
    edges[high * (high - 1) / 2 + low] = (tt_edge){sqrt(square), (uint32_t)high, (uint32_t)low};
}

/* `lows` has TILE_LOWS points from `low` on, a coordinate to a row, so that in high dimension they
 * stay in cache and each coordinate that is fetched serves many edges. */
TT_CLONED static void list_tile(tt_matrix points, const double *lows, size_t low, size_t high,
                                tt_edge *edges) {
    const double *highs[TILE_HIGHS];
    tt_lanes sums[TILE_HIGHS][TILE_LOWS / TT_LANES] = {0};
    for (size_t i = 0; i < TILE_HIGHS; i++)
        highs[i] = tt_row(points, tt_min(high + i, points.rows - 1));
    for (size_t k = 0; k < points.columns; k++, lows += TILE_LOWS)
        for (size_t i = 0; i < TILE_HIGHS; i++)
            for (size_t t = 0; t < TILE_LOWS / TT_LANES; t++) {
                const tt_lanes step = highs[i][k] - TT_LANES_AT(lows + t * TT_LANES);
                sums[i][t] += step * step;
            }
    double squares[TILE_HIGHS][TILE_LOWS];
    for (size_t i = 0; i < TILE_HIGHS; i++)
        for (size_t t = 0; t < TILE_LOWS / TT_LANES; t++)
            TT_LANES_AT(squares[i] + t * TT_LANES) = sums[i][t];
    for (size_t i = 0; i < TILE_HIGHS && high + i < points.rows; i++)
        for (size_t j = 0; j < TILE_LOWS && low + j < high + i; j++)
            put_edge(edges, high + i, low + j, squares[i][j]);
}

topotip_status tt_list_all_edges(const tt_space *vertices, const volatile int *cancel,
                                 tt_edge *edges) {
    const tt_matrix points = vertices->points;
    if (!tt_is_euclidean(vertices)) {
        for (size_t high = 1; high < points.rows; high++) {
            TT_TRY(tt_check_cancel(cancel));
            for (size_t low = 0; low < high; low++)
                put_edge(edges, high, low, tt_squared_between(vertices, high, low));
        }
        return TOPOTIP_OK;
    }
    double *lows = calloc(points.columns, TILE_LOWS * sizeof *lows);
    if (!lows)
        return TOPOTIP_NO_MEMORY;
    for (size_t low = 0; low < points.rows && !topotip_is_cancelled(cancel); low += TILE_LOWS) {
        for (size_t j = 0; j < TILE_LOWS && low + j < points.rows; j++)
            for (size_t k = 0; k < points.columns; k++)
                lows[k * TILE_LOWS + j] = tt_row(points, low + j)[k];
        for (size_t high = low; high < points.rows; high += TILE_HIGHS)
            list_tile(points, lows, low, high, edges);
    }
    free(lows);
    return tt_check_cancel(cancel);
}
