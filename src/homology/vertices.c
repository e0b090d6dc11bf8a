#include "homology/vertices.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"

/* The copies of one point, which are consecutive in the sorted cloud. `first_row` comes first, so
 * that tt_ascending_sizes sorts by it. */
typedef struct run {
    size_t first_row, start, copies;
} run;

static size_t find_runs(const tt_sorted_cloud *cloud, run *runs) {
    size_t count = 0;
    for (size_t i = 0; i < cloud->count; i++) {
        if (i == 0 || !cloud->repeats[i])
            runs[count++] = (run){cloud->rows[i], i, 0};
        runs[count - 1].first_row = tt_min(runs[count - 1].first_row, cloud->rows[i]);
        runs[count - 1].copies++;
    }
    return count;
}

topotip_status tt_list_vertices(const tt_sorted_cloud *cloud, topotip_ties ties, tt_arena *arena,
                                tt_vertices *vertices) {
    run *runs = TT_NEW(arena, run, cloud->count);
    if (!runs)
        return TOPOTIP_NO_MEMORY;
    const size_t count = find_runs(cloud, runs);
    const tt_space *all = &cloud->space;
    *vertices = (tt_vertices){.space = *all, .row_count = cloud->count};
    const bool is_same = count == cloud->count && ties == TOPOTIP_TIES_GEOMETRIC;
    if (!is_same)
        vertices->space.points =
            tt_new_matrix(arena, count, all->is_distances ? count : all->points.columns);
    vertices->places = TT_NEW(arena, size_t, count);
    vertices->first_rows = TT_NEW(arena, size_t, count);
    vertices->vertex_of_row = TT_NEW(arena, size_t, cloud->count);
    vertices->marks = TT_NEW(arena, bool, count);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    if (ties == TOPOTIP_TIES_INDEX)
        qsort(runs, count, sizeof *runs, tt_ascending_sizes);
    for (size_t i = 0; i < count; i++) {
        vertices->places[i] = runs[i].start;
        vertices->first_rows[i] = runs[i].first_row;
        for (size_t copy = 0; copy < runs[i].copies; copy++)
            vertices->vertex_of_row[cloud->rows[runs[i].start + copy]] = i;
    }
    if (!is_same)
        tt_gather_rows(all->points, all->is_distances, vertices->places, vertices->space.points);
    return TOPOTIP_OK;
}

/* The rows of the marked vertices, whose marks it clears. */
static topotip_status attach_points(const tt_vertices *vertices, tt_arena *arena,
                                    topotip_bar *bar) {
    for (size_t row = 0; row < vertices->row_count; row++)
        if (vertices->marks[vertices->vertex_of_row[row]])
            bar->point_count++;
    size_t *points = TT_NEW(arena, size_t, bar->point_count);
    bar->points = points;
    size_t count = 0;
    for (size_t row = 0; points && row < vertices->row_count; row++)
        if (vertices->marks[vertices->vertex_of_row[row]])
            points[count++] = row;
    memset(vertices->marks, 0, vertices->space.points.rows * sizeof *vertices->marks);
    return points ? TOPOTIP_OK : TOPOTIP_NO_MEMORY;
}

static int ascending_pairs(const void *a, const void *b) {
    const int first = tt_ascending_sizes(a, b);
    return first ? first : tt_ascending_sizes((const size_t *)a + 1, (const size_t *)b + 1);
}

static int ascending_triples(const void *a, const void *b) {
    const int first = ascending_pairs(a, b);
    return first ? first : tt_ascending_sizes((const size_t *)a + 2, (const size_t *)b + 2);
}

static void write_edge(size_t *edge, size_t a, size_t b) {
    edge[0] = tt_min(a, b);
    edge[1] = tt_max(a, b);
}

static void add_edge(size_t *edges, size_t *count, size_t a, size_t b) {
    write_edge(edges + 2 * *count, a, b);
    *count += 1;
}

/* Sorts the edges, and keeps each once. */
static void attach_edges(size_t *edges, size_t count, topotip_bar *bar) {
    qsort(edges, count, 2 * sizeof *edges, ascending_pairs);
    bar->edges = edges;
    for (const size_t *edge = edges; edge < edges + 2 * count; edge += 2)
        if (edge == edges || ascending_pairs(edge, edges + 2 * bar->edge_count - 2) != 0)
            add_edge(edges, &bar->edge_count, edge[0], edge[1]);
}

topotip_status tt_attach_cycle(const tt_vertices *vertices, const tt_list *terms, tt_arena *arena,
                               topotip_bar *bar) {
    const size_t size = (size_t)bar->dimension + 1;
    size_t *simplices = TT_NEW(arena, size_t, size * terms->count);
    size_t *edges = TT_NEW(arena, size_t, size * (size - 1) * terms->count), edge_count = 0;
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    for (size_t i = 0; i < terms->count; i++) {
        const tt_term *term = tt_term_at(terms, i);
        if (term->coefficient % 2 == 0)
            continue;
        size_t *rows = simplices + size * bar->simplex_count;
        bar->simplex_count++;
        for (size_t k = 0; k < size; k++) {
            vertices->marks[term->simplex.vertices[k]] = true;
            rows[k] = vertices->first_rows[term->simplex.vertices[k]];
            for (size_t other = 0; other < k; other++)
                add_edge(edges, &edge_count, rows[other], rows[k]);
        }
        qsort(rows, size, sizeof *rows, tt_ascending_sizes);
    }
    qsort(simplices, bar->simplex_count, size * sizeof *simplices,
          size == 2 ? ascending_pairs : ascending_triples);
    bar->simplices = simplices;
    attach_edges(edges, edge_count, bar);
    return attach_points(vertices, arena, bar);
}

topotip_status tt_attach_component(const tt_vertices *vertices, const tt_filtration *filtration,
                                   const tt_components *components, const tt_merge *merge,
                                   tt_arena *arena, topotip_bar *bar) {
    const tt_component side = merge->smaller;
    size_t *ends = TT_NEW(arena, size_t, 2), *edges = TT_NEW(arena, size_t, 2 * (size_t)side.size);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    size_t edge_count = 0;
    for (uint32_t i = 1, at = side.first; i <= side.size; i++, at = components->next[at]) {
        const uint32_t rank = i < side.size ? components->joints[at] : merge->edge;
        vertices->marks[at] = true;
        if (rank != TT_NONE)
            add_edge(edges, &edge_count, vertices->first_rows[filtration->edges[rank].high],
                     vertices->first_rows[filtration->edges[rank].low]);
    }
    if (merge->edge == TT_NONE)
        write_edge(ends, vertices->first_rows[side.first],
                   vertices->first_rows[merge->larger.first]);
    else
        memcpy(ends, edges + 2 * edge_count - 2, 2 * sizeof *ends);
    bar->simplices = ends;
    bar->simplex_count = 2;
    attach_edges(edges, edge_count, bar);
    return attach_points(vertices, arena, bar);
}
