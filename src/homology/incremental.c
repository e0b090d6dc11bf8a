#include "homology/incremental.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/random.h"
#include "base/simd.h"
#include "base/statistics.h"
#include "base/work.h"
#include "cloud/pairs.h"
#include "homology/births.h"
#include "homology/bits.h"
#include "homology/pair_table.h"

enum { MIN_POINTS = 128, FEW_COORDINATES = 3, SAMPLED_VERTICES = 32 };

/* With more coordinates the slabs (tt_slab_around) are too wide to save time, but they still save
 * memory. */
enum { MANY_POINTS = 4096, MAX_COORDINATES = 8 };

/* Each shell scans the pairs anew, and the last overshoots. Large shells are therefore thinner. */
static const double WIDE_GROWTH = 1.5, THIN_GROWTH = 1.12, LARGE_SHELL = 2e5;

/* In many dimensions a little more length brings many more edges. So with a table, a shell is sized
 * from a sample of the pairs: it adds half as many edges again, within these shares of all. */
enum { SAMPLED_PAIRS = 512 };
static const double LEAST_SHARE = 0.02, MOST_SHARE = 0.15;

bool tt_needs_no_table(size_t count, size_t dimension, bool euclidean,
                       const topotip_settings *settings) {
    return euclidean && count >= MIN_POINTS &&
           dimension <= (count > MANY_POINTS ? MAX_COORDINATES : FEW_COORDINATES) &&
           settings->ties == TOPOTIP_TIES_GEOMETRIC && !(settings->dimensions & TOPOTIP_H2) &&
           settings->incidence == TOPOTIP_INCIDENCE_BINARY;
}

topotip_status tt_start_filtration(const tt_space *vertices, double threshold, double room,
                                   const topotip_settings *settings, tt_arena *arena,
                                   tt_filtration *filtration) {
    const size_t n = vertices->points.rows;
    *filtration = (tt_filtration){.vertex_count = n,
                                  .ties = settings->ties,
                                  .settings = settings,
                                  .vertices = *vertices,
                                  .radius = -1,
                                  .threshold = threshold * (1 + 2 * TT_TIE_TOLERANCE),
                                  .skeleton = {.last_birth = INFINITY, .last_join = INFINITY},
                                  .room = room};
    const bool by_slabs =
        tt_needs_no_table(n, vertices->points.columns, tt_is_euclidean(vertices), settings);
    if (by_slabs || vertices->lattice)
        tt_transpose_points(&filtration->vertices, arena);
    filtration->workspace = tt_new_matrix(arena, 2, n);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    if (!by_slabs)
        return tt_tabulate_pairs(filtration, arena);
    return tt_skeleton_by_tree(vertices->points, settings->cancel, arena, &filtration->skeleton);
}

/* Whether the edges up to `radius` and the rows of bits are likely to fit in memory, judged from a
 * sample of the vertices. That refuses a wide gap before any edge is listed. */
static bool may_fit(const tt_filtration *filtration, double radius) {
    const size_t n = filtration->vertex_count;
    double edges = 0, bits = 0, *squares = filtration->workspace.values;
    for (size_t k = 0; k < SAMPLED_VERTICES && n > MANY_POINTS; k++) {
        const size_t vertex = (2 * k + 1) * n / (2 * (size_t)SAMPLED_VERTICES);
        const tt_span slab = tt_slab_around(filtration, vertex, radius);
        tt_squared_distances_from(&filtration->vertices, vertex, slab.first, slab.end, squares);
        for (size_t other = slab.first; other < slab.end; other++)
            if (squares[other] <= radius * radius)
                edges++;
        bits += (double)(slab.end - slab.first);
    }
    const double share = (double)n / SAMPLED_VERTICES,
                 bytes = share * (sizeof(tt_edge) * edges / 2 + bits / 8);
    return share * edges / 2 < TT_NONE / 2 && bytes <= filtration->room;
}

/* Makes space for `count` edges, if there is also room to sort those of the new shell. */
static topotip_status reserve(tt_filtration *filtration, size_t *capacity, size_t count) {
    if (count <= *capacity)
        return TOPOTIP_OK;
    *capacity = count + count / 16 + filtration->vertex_count;
    filtration->edge_bytes = (double)(*capacity * sizeof(tt_edge));
    const size_t shell = *capacity - filtration->edge_count;
    if (*capacity >= TT_NONE || !tt_has_room(filtration, (double)(shell * sizeof(tt_edge))))
        return TOPOTIP_TOO_LARGE;
    tt_edge *edges = realloc(filtration->edges, *capacity * sizeof *edges);
    if (!edges)
        return TOPOTIP_NO_MEMORY;
    filtration->edges = edges;
    return TOPOTIP_OK;
}

/* The largest square whose root is at most `radius`. */
static double greatest_square(double radius) {
    double square = radius * radius * (1 + 0x1p-50);
    while (sqrt(square) > radius)
        square = nextafter(square, 0);
    return square;
}

/* Writes the edges from the vertices `lows` to the vertex lows.end whose squared lengths are in
 * (inner, outer], and returns how many. The tests are packed into a word of flags, which vectorises
 * and leaves no branch to mispredict. */
TT_CLONED static size_t take_between(const double *squares, tt_span lows, double inner,
                                     double outer, tt_edge *edges) {
    size_t count = 0;
    for (size_t first = lows.first; first < lows.end; first += TT_WORD_BITS) {
        const size_t length = tt_min(lows.end - first, TT_WORD_BITS);
        tt_word flags = 0;
        for (size_t k = 0; k < length; k++)
            flags |= (tt_word)((squares[first + k] > inner) & (squares[first + k] <= outer)) << k;
        for (; flags; flags &= flags - 1) {
            const uint32_t low = (uint32_t)first + tt_lowest_bit(0, flags);
            edges[count++] = (tt_edge){sqrt(squares[low]), (uint32_t)lows.end, low};
        }
    }
    return count;
}

/* Puts the edges from filtration->radius to `radius` after the others, and writes where
 * they end. */
static topotip_status list_shell(tt_filtration *filtration, double radius, size_t *end) {
    const double inner = filtration->radius < 0 ? -1 : greatest_square(filtration->radius),
                 outer = greatest_square(radius);
    size_t capacity = 0, count = filtration->edge_count;
    for (uint32_t high = 1; high < filtration->vertex_count; high++) {
        TT_TRY(tt_check_cancel(filtration->settings->cancel));
        const size_t first = filtration->ranks ? 0 : tt_slab_around(filtration, high, radius).first;
        TT_TRY(reserve(filtration, &capacity, count + high - first + 1));
        const tt_span lows = {first, high};
        count += take_between(tt_squares_below(filtration, lows), lows, inner, outer,
                              filtration->edges + count);
    }
    *end = count;
    if (count == filtration->edge_count)
        return TOPOTIP_OK;
    return tt_order_edges(filtration->edges + filtration->edge_count,
                          count - filtration->edge_count, filtration->settings->cancel);
}

static double next_radius_by_slabs(const tt_filtration *filtration) {
    if (filtration->radius < 0)
        return filtration->skeleton.last_birth *
               (filtration->vertex_count > MANY_POINTS ? 0.5 : 1.2);
    return filtration->radius *
           ((double)filtration->edge_count > LARGE_SHELL ? THIN_GROWTH : WIDE_GROWTH);
}

static double next_radius_by_table(const tt_filtration *filtration) {
    const size_t n = filtration->vertex_count;
    const double reached = fmax(filtration->radius, filtration->skeleton.last_birth);
    double longer[SAMPLED_PAIRS];
    size_t count = 0;
    tt_random random = tt_random_stream(0, 0);
    for (size_t i = 0; i < SAMPLED_PAIRS; i++) {
        const size_t a = tt_random_below(&random, n), b = tt_random_below(&random, n);
        const size_t high = tt_max(a, b), low = tt_min(a, b);
        longer[count] = low < high && filtration->squares
                            ? sqrt(filtration->squares[tt_pairs_among(high) + low])
                            : sqrt(tt_squared_between(&filtration->vertices, high, low));
        if (longer[count] > reached)
            count++;
    }
    const double share = tt_clamp((1 - (double)count / SAMPLED_PAIRS) / 2, LEAST_SHARE, MOST_SHARE);
    const size_t wanted = (size_t)(share * SAMPLED_PAIRS);
    return wanted < count ? tt_select(longer, count, wanted) : INFINITY;
}

static double next_radius(const tt_filtration *filtration) {
    if (!filtration->skeleton.edges)
        return INFINITY;
    return filtration->ranks ? next_radius_by_table(filtration) : next_radius_by_slabs(filtration);
}

static topotip_status write_ranks(const tt_filtration *filtration, size_t end) {
    const size_t n = filtration->vertex_count;
    for (size_t rank = filtration->edge_count; rank < end; rank++) {
        TT_TRY(tt_check_cancel_at(filtration->settings->cancel, rank));
        const tt_edge edge = filtration->edges[rank];
        filtration->ranks[edge.high * n + edge.low] = (uint32_t)rank;
        filtration->ranks[edge.low * n + edge.high] = (uint32_t)rank;
    }
    return TOPOTIP_OK;
}

topotip_status tt_grow_filtration(tt_filtration *filtration) {
    double radius = fmin(fmax(next_radius(filtration), 1e-150), filtration->threshold);
    const double needed =
        fmin(fmax(radius, filtration->skeleton.last_birth), filtration->threshold);
    if (!filtration->ranks && !may_fit(filtration, needed))
        return TOPOTIP_TOO_LARGE;
    size_t end;
    TT_TRY(list_shell(filtration, radius, &end));
    while (end > filtration->edge_count && radius < filtration->threshold &&
           filtration->edges[end - 1].length * (1 + 2 * TT_TIE_TOLERANCE) >= radius) {
        radius = fmin(radius * 1.001, filtration->threshold); /* a shell must not end among ties */
        TT_TRY(list_shell(filtration, radius, &end));
    }
    if (filtration->ranks)
        TT_TRY(write_ranks(filtration, end));
    filtration->edge_count = end;
    filtration->radius = radius;
    filtration->complete =
        radius >= filtration->threshold || end == tt_pairs_among(filtration->vertex_count);
    return TOPOTIP_OK;
}
