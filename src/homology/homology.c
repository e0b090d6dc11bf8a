#include "homology/homology.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"
#include "homology/cycles.h"

/* A distinct point: a run of equal points in the sorted cloud. */
typedef struct vertex {
    size_t start, copies;
    size_t row; /* the first row that holds it */
} vertex;

typedef struct candidate {
    double length;
    size_t pair; /* pairs are numbered in the order of their deaths */
} candidate;

typedef struct homology {
    const tt_sorted_cloud *cloud;
    tt_arena scratch;
    vertex *vertices;
    tt_filtration filtration;
    tt_list pairs;
    tt_cycles cycles;
} homology;

static int by_row(const void *a, const void *b) {
    return TT_COMPARE(((const vertex *)a)->row, ((const vertex *)b)->row);
}

static size_t merge_repeats(const tt_sorted_cloud *cloud, vertex *vertices) {
    const tt_matrix points = cloud->points;
    size_t count = 0;
    for (size_t i = 0; i < points.rows; i++) {
        if (i == 0 ||
            tt_squared_distance(tt_row(points, i - 1), tt_row(points, i), points.columns) > 0)
            vertices[count++] = (vertex){.start = i, .row = cloud->rows[i]};
        vertices[count - 1].copies++;
    }
    return count;
}

/* Vertices are numbered by coordinates for geometric ties, and by row for index ties. */
static topotip_status filter(homology *h, topotip_ties ties) {
    const tt_matrix points = h->cloud->points;
    h->vertices = TT_NEW(&h->scratch, vertex, points.rows);
    tt_matrix distinct = tt_new_matrix(&h->scratch, points.rows, points.columns);
    if (h->scratch.failed)
        return TOPOTIP_NO_MEMORY;
    distinct.rows = merge_repeats(h->cloud, h->vertices);
    if (ties == TOPOTIP_TIES_INDEX)
        qsort(h->vertices, distinct.rows, sizeof(vertex), by_row);
    for (size_t i = 0; i < distinct.rows; i++)
        memcpy(tt_row(distinct, i), tt_row(points, h->vertices[i].start),
               points.columns * sizeof(double));
    return tt_build_filtration(distinct, ties, &h->scratch, &h->filtration);
}

static int longest_first(const void *left, const void *right) {
    const candidate *a = left, *b = right;
    return a->length != b->length ? TT_COMPARE(b->length, a->length) : TT_COMPARE(a->pair, b->pair);
}

/* Lists the pairs of positive length, and returns their number. Of equally long ones, the first to
 * die comes first. */
static size_t rank_pairs(const homology *h, candidate *ranked) {
    const tt_pair *pairs = h->pairs.items;
    const tt_edge *edges = h->filtration.edges;
    size_t count = 0;
    for (size_t i = 0; i < h->pairs.count; i++) {
        const double length = edges[pairs[i].death].length - edges[pairs[i].birth].length;
        if (length > 0)
            ranked[count++] = (candidate){length, i};
    }
    qsort(ranked, count, sizeof *ranked, longest_first);
    for (size_t i = 1; i < count; i++)
        if (ranked[i].length >= ranked[i - 1].length * (1 - TT_TIE_TOLERANCE))
            ranked[i].length = ranked[i - 1].length;
    qsort(ranked, count, sizeof *ranked, longest_first);
    return count;
}

static int ascending(const void *a, const void *b) {
    return TT_COMPARE(*(const size_t *)a, *(const size_t *)b);
}

static int ascending_edges(const void *a, const void *b) {
    const int first = ascending(a, b);
    return first ? first : ascending((const size_t *)a + 1, (const size_t *)b + 1);
}

/* Gives the bar its cycle in the caller's row numbers. `on_cycle` has room for a flag per row. */
static topotip_status attach_cycle(const homology *h, const tt_list *cycle, bool *on_cycle,
                                   tt_arena *arena, topotip_bar *bar) {
    const size_t row_count = h->cloud->points.rows;
    size_t *simplices = TT_NEW(arena, size_t, 2 * cycle->count);
    if (!simplices)
        return TOPOTIP_NO_MEMORY;
    memset(on_cycle, 0, row_count * sizeof *on_cycle);
    for (size_t i = 0; i < cycle->count; i++) {
        const tt_edge edge = h->filtration.edges[((const uint32_t *)cycle->items)[i]];
        const vertex ends[2] = {h->vertices[edge.high], h->vertices[edge.low]};
        simplices[2 * i] = tt_min(ends[0].row, ends[1].row);
        simplices[2 * i + 1] = tt_max(ends[0].row, ends[1].row);
        for (const vertex *end = ends; end < ends + 2; end++) {
            bar->point_count += on_cycle[end->row] ? 0 : end->copies;
            for (size_t copy = 0; copy < end->copies; copy++)
                on_cycle[h->cloud->rows[end->start + copy]] = true;
        }
    }
    qsort(simplices, cycle->count, 2 * sizeof *simplices, ascending_edges);
    bar->simplices = simplices;
    bar->simplex_count = cycle->count;

    size_t *points = TT_NEW(arena, size_t, bar->point_count);
    if (!points)
        return TOPOTIP_NO_MEMORY;
    bar->points = points;
    for (size_t row = 0; row < row_count; row++)
        if (on_cycle[row])
            *points++ = row;
    return TOPOTIP_OK;
}

static topotip_status find_bars(homology *h, const topotip_settings *settings, tt_arena *arena,
                                const topotip_bar **result, size_t *bar_count) {
    TT_TRY(filter(h, settings->ties));
    TT_TRY(tt_sweep(&h->filtration, &h->pairs));
    TT_TRY(tt_cycles_init(&h->cycles, &h->filtration, &h->pairs, &h->scratch));
    candidate *ranked = TT_NEW(&h->scratch, candidate, h->pairs.count);
    bool *on_cycle = TT_NEW(&h->scratch, bool, h->cloud->points.rows);
    if (h->scratch.failed)
        return TOPOTIP_NO_MEMORY;
    *bar_count = tt_min(rank_pairs(h, ranked), settings->cycles);
    topotip_bar *bars = TT_NEW(arena, topotip_bar, *bar_count);
    *result = bars;
    if (!bars)
        return TOPOTIP_NO_MEMORY;
    for (size_t i = 0; i < *bar_count; i++) {
        const tt_pair pair = h->cycles.pairs[ranked[i].pair];
        const tt_list *cycle = tt_cycle_of(&h->cycles, ranked[i].pair);
        if (!cycle)
            return TOPOTIP_NO_MEMORY;
        bars[i] = (topotip_bar){.dimension = 1,
                                .birth = h->cloud->unit * h->filtration.edges[pair.birth].length,
                                .death = h->cloud->unit * h->filtration.edges[pair.death].length};
        TT_TRY(attach_cycle(h, cycle, on_cycle, arena, &bars[i]));
    }
    return TOPOTIP_OK;
}

topotip_status tt_longest_bars(const tt_sorted_cloud *cloud, const topotip_settings *settings,
                               tt_arena *arena, const topotip_bar **bars, size_t *bar_count) {
    homology h = {.cloud = cloud};
    const topotip_status status = find_bars(&h, settings, arena, bars, bar_count);
    tt_cycles_clear(&h.cycles);
    free(h.pairs.items);
    tt_release(h.scratch);
    return status;
}
