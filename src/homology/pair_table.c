/* Before it holds ranks, the table holds a key per pair: the bits of its squared length in single
 * precision, which have the same order. Passes over rows of keys vectorise. */
#include "homology/pair_table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/simd.h"
#include "base/work.h"
#include "cloud/pairs.h"
#include "topotip/network.h"

/* Under so many vertices, it is faster to list every edge. */
enum { FEWEST_FOR_SKELETON = 64 };

/* Per vertex. Only ties leave more edges than this. */
enum { MOST_WITNESSES = 64, MOST_EDGES = 64 };

/* Keys that differ by more than this are of lengths that do not tie. */
enum { KEY_ROUNDING = 2 };

/* Floats below this would lose digits. */
static const double LEAST_SQUARE = 1e-36;

/* A rough key, in the upper bits, leaves room for a vertex in the lower ones. */
static const uint32_t VERTEX_BITS = 0xffff;
_Static_assert(TOPOTIP_MAX_DENSE_POINTS <= 0x10000, "a vertex must fit in VERTEX_BITS");

static uint32_t *keys_of(const tt_filtration *filtration, size_t vertex) {
    return filtration->ranks + vertex * filtration->vertex_count;
}

TT_CLONED static void write_keys(const double *squares, size_t count, uint32_t *keys) {
    for (size_t i = 0; i < count; i++) {
        const float square = (float)(squares[i] + LEAST_SQUARE);
        memcpy(&keys[i], &square, sizeof square);
    }
}

/* A band of rows at a time, so that each line of the cache is fetched once. */
static topotip_status fill_keys(const tt_filtration *filtration) {
    enum { BAND = 16 };
    const size_t n = filtration->vertex_count;
    for (size_t first = 0; first < n; first += BAND) {
        TT_TRY(tt_check_cancel(filtration->settings->cancel));
        const size_t end = tt_min(first + BAND, n);
        for (size_t high = first; high < end; high++)
            write_keys(tt_squares_below(filtration, (tt_span){0, high}), high,
                       keys_of(filtration, high));
        for (size_t low = 0; low < end; low++)
            for (size_t high = tt_max(first, low + 1); high < end; high++)
                keys_of(filtration, low)[high] = keys_of(filtration, high)[low];
    }
    return TOPOTIP_OK;
}

/* A little over it, for the keys' rounding. */
TT_CLONED static double enclosing_radius(const tt_filtration *filtration) {
    const size_t n = filtration->vertex_count;
    uint32_t least = UINT32_MAX;
    for (size_t vertex = 0; vertex < n; vertex++) {
        const uint32_t *keys = keys_of(filtration, vertex);
        uint32_t farthest = 0;
        for (size_t other = 0; other < n; other++)
            farthest = keys[other] > farthest ? keys[other] : farthest;
        least = farthest < least ? farthest : least;
    }
    float square;
    memcpy(&square, &least, sizeof square);
    return sqrt((double)square) * (1 + 1e-6);
}

static inline bool is_in_lune(uint32_t to_one_end, uint32_t to_other_end, uint32_t edge) {
    return (to_one_end > to_other_end ? to_one_end : to_other_end) + KEY_ROUNDING < edge;
}

TT_CLONED static bool has_empty_lune(const void *context, tt_edge edge) {
    const tt_filtration *filtration = context;
    const uint32_t *high = keys_of(filtration, edge.high), *low = keys_of(filtration, edge.low);
    const uint32_t key = high[edge.low];
    uint32_t inside = 0;
    for (size_t vertex = 0; vertex < filtration->vertex_count; vertex++)
        inside += is_in_lune(high[vertex], low[vertex], key) ? 1 : 0;
    return inside == 0;
}

/* `open` has a rough key and a vertex for each edge from one vertex, or TT_NONE. Closes the edges
 * that have the witness in their lunes, and returns the least that is left. */
TT_CLONED static uint32_t rule_out(const uint32_t *own, const uint32_t *witness,
                                   uint32_t to_witness, size_t count, uint32_t *restrict open) {
    uint32_t least = TT_NONE;
    for (size_t i = 0; i < count; i++) {
        const uint32_t entry = open[i] | (is_in_lune(to_witness, witness[i], own[i]) ? TT_NONE : 0);
        open[i] = entry;
        least = entry < least ? entry : least;
    }
    return least;
}

static bool add_edge(const double *squares, uint32_t high, uint32_t low, tt_list *edges) {
    tt_edge *edge = TT_APPEND(edges, tt_edge);
    if (edge)
        *edge = (tt_edge){sqrt(squares[low]), high, low};
    return edge != NULL;
}

/* The nearest vertex whose edge is still open is the next witness. Lists the edges to earlier
 * vertices that none rules out. */
static topotip_status list_edges_at(const tt_filtration *filtration, uint32_t vertex,
                                    uint32_t *open, tt_list *edges) {
    const size_t n = filtration->vertex_count;
    const uint32_t *own = keys_of(filtration, vertex);
    const double *squares = tt_squares_below(filtration, (tt_span){0, vertex});
    for (uint32_t other = 0; other < n; other++)
        open[other] = (own[other] & ~VERTEX_BITS) | other;
    uint32_t witness = vertex; /* which is in no lune, and so only finds the nearest */
    for (size_t count = 0; count < MOST_WITNESSES; count++) {
        open[witness] = TT_NONE;
        if (witness < vertex && !add_edge(squares, vertex, witness, edges))
            return TOPOTIP_NO_MEMORY;
        const uint32_t next = rule_out(own, keys_of(filtration, witness), own[witness], n, open);
        if (next == TT_NONE)
            return TOPOTIP_OK;
        witness = next & VERTEX_BITS;
    }
    for (uint32_t other = 0; other < vertex; other++)
        if (open[other] != TT_NONE && !add_edge(squares, vertex, other, edges))
            return TOPOTIP_NO_MEMORY;
    return TOPOTIP_OK;
}

static topotip_status find_skeleton(tt_filtration *filtration, tt_list *edges, tt_arena *arena) {
    const size_t n = filtration->vertex_count;
    const volatile int *cancel = filtration->settings->cancel;
    uint32_t *open = TT_NEW(arena, uint32_t, n);
    if (!open)
        return TOPOTIP_NO_MEMORY;
    for (uint32_t vertex = 0; vertex < n; vertex++) {
        TT_TRY(tt_check_cancel(cancel));
        TT_TRY(list_edges_at(filtration, vertex, open, edges));
        if (edges->count > MOST_EDGES * n)
            return TOPOTIP_OK;
    }
    return tt_make_skeleton(edges, &filtration->vertices,
                            (tt_lune_test){has_empty_lune, filtration}, cancel, arena,
                            &filtration->skeleton);
}

static topotip_status fill_tables(tt_filtration *filtration, tt_arena *arena) {
    const size_t n = filtration->vertex_count;
    const size_t square_count = filtration->vertices.is_distances ? 0 : tt_pairs_among(n);
    filtration->room -= (double)(n * n * sizeof(uint32_t) + square_count * sizeof(double));
    if (!tt_has_room(filtration, 0))
        return TOPOTIP_TOO_LARGE;
    filtration->ranks = TT_NEW(arena, uint32_t, n * n);
    filtration->squares = square_count > 0 ? TT_NEW(arena, double, square_count) : NULL;
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    if (filtration->squares)
        TT_TRY(tt_square_all_pairs(&filtration->vertices, filtration->settings->cancel,
                                   filtration->squares));
    return fill_keys(filtration);
}

topotip_status tt_tabulate_pairs(tt_filtration *filtration, tt_arena *arena) {
    const size_t n = filtration->vertex_count;
    TT_TRY(fill_tables(filtration, arena));
    filtration->threshold = fmin(filtration->threshold, enclosing_radius(filtration));
    if (n >= FEWEST_FOR_SKELETON && !(filtration->settings->dimensions & TOPOTIP_H2)) {
        tt_list edges = {0};
        const topotip_status status = find_skeleton(filtration, &edges, arena);
        free(edges.items);
        TT_TRY(status);
    }
    for (size_t vertex = 0; vertex < n; vertex++) {
        TT_TRY(tt_check_cancel(filtration->settings->cancel));
        memset(keys_of(filtration, vertex), 0xff, n * sizeof(uint32_t)); /* TT_NONE in each */
    }
    return TOPOTIP_OK;
}
