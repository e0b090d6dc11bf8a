#include "homology/edges.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/work.h"

/* A digit's counters fit in the first-level cache. Short runs are sorted by insertion. */
enum { MAX_DIGIT_BITS = 13, SHORT_RUN = 24 };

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
    while (keys.digit_bits < MAX_DIGIT_BITS && ((size_t)1 << (2 * keys.digit_bits)) < 64 * count)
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
    tt_prefer_huge_pages(workspace, count * sizeof *workspace);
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
