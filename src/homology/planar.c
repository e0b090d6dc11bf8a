#include "homology/planar.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/union_find.h"
#include "base/work.h"
#include "homology/polygon.h"

enum { OUTSIDE = 0 };

/* The relative neighbourhood graph, within the mesh, and its faces. */
typedef struct plane_graph {
    tt_plane *plane;
    const volatile int *cancel;
    bool *kept;      /* per arc */
    uint32_t *faces; /* per kept arc, the face on its left */
    size_t edge_count, face_count;
    uint32_t *corners;  /* of each face in turn */
    size_t *starts;     /* per face, where its corners start; and then their end */
    tt_segment *deaths; /* per face */
} plane_graph;

bool tt_is_planar(const tt_space *vertices, const topotip_settings *settings) {
    return tt_is_euclidean(vertices) && settings->ties == TOPOTIP_TIES_GEOMETRIC &&
           (settings->dimensions & (TOPOTIP_H1 | TOPOTIP_H2)) == TOPOTIP_H1 &&
           settings->incidence == TOPOTIP_INCIDENCE_BINARY && isinf(settings->threshold) &&
           tt_can_triangulate(vertices->points);
}

/* The two triangles beside an edge nearly always show that its lune is not empty, if it is not. */
static bool has_empty_lune(tt_plane *plane, uint32_t arc) {
    const tt_mesh *mesh = &plane->mesh;
    const tt_segment edge = tt_segment_between(plane, mesh->arcs[arc].origin, tt_end_of(mesh, arc));
    return !tt_is_in_lune(plane, edge, tt_end_of(mesh, mesh->arcs[arc].left)) &&
           !tt_is_in_lune(plane, edge, tt_end_of(mesh, mesh->arcs[arc].right)) &&
           tt_find_apexes(plane, edge).first == TT_NONE;
}

static topotip_status keep_edges(plane_graph *graph) {
    const tt_mesh *mesh = &graph->plane->mesh;
    for (uint32_t arc = 0; arc < mesh->arc_count; arc += 2) {
        TT_TRY(tt_check_cancel(graph->cancel));
        graph->faces[arc] = graph->faces[tt_reverse(arc)] = TT_NONE;
        if (mesh->arcs[arc].origin == TT_NO_ORIGIN || !has_empty_lune(graph->plane, arc))
            continue;
        graph->kept[arc] = graph->kept[tt_reverse(arc)] = true;
        graph->edge_count++;
    }
    return TOPOTIP_OK;
}

/* This arc or the first to its right that is kept, which has the same face on its left. */
static uint32_t kept_arc_from(const plane_graph *graph, uint32_t arc) {
    while (!graph->kept[arc])
        arc = graph->plane->mesh.arcs[arc].right;
    return arc;
}

static void trace_face(plane_graph *graph, uint32_t arc) {
    const tt_arc *arcs = graph->plane->mesh.arcs;
    size_t end = graph->starts[graph->face_count];
    while (graph->faces[arc] == TT_NONE) {
        graph->faces[arc] = (uint32_t)graph->face_count;
        graph->corners[end++] = arcs[arc].origin;
        arc = kept_arc_from(graph, arcs[tt_reverse(arc)].right);
    }
    graph->face_count++;
    graph->starts[graph->face_count] = end;
}

static void trace_faces(plane_graph *graph) {
    const tt_mesh *mesh = &graph->plane->mesh;
    trace_face(graph, kept_arc_from(graph, mesh->outer_arc));
    for (uint32_t arc = 0; arc < mesh->arc_count; arc++)
        if (graph->kept[arc] && graph->faces[arc] == TT_NONE)
            trace_face(graph, arc);
}

static tt_polygon polygon_of(const plane_graph *graph, size_t face) {
    return (tt_polygon){graph->corners + graph->starts[face],
                        graph->starts[face + 1] - graph->starts[face]};
}

static topotip_status fill_faces(plane_graph *graph, tt_polygon_solver solver, tt_arena *arena) {
    size_t most_corners = 0;
    for (size_t face = OUTSIDE + 1; face < graph->face_count; face++)
        most_corners = tt_max(most_corners, polygon_of(graph, face).count);
    tt_allocate_polygon_tables(most_corners, arena, &solver);
    graph->deaths = TT_NEW(arena, tt_segment, graph->face_count);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    for (size_t face = OUTSIDE + 1; face < graph->face_count && !graph->plane->in_doubt; face++) {
        TT_TRY(tt_check_cancel(graph->cancel));
        TT_TRY(tt_fill_polygon(&solver, polygon_of(graph, face), &graph->deaths[face]));
    }
    return TOPOTIP_OK;
}

static tt_edge edge_of(tt_segment segment) {
    return (tt_edge){sqrt(segment.square), segment.high, segment.low};
}

static topotip_status list_edges(const plane_graph *graph, tt_filtration *filtration) {
    const tt_mesh *mesh = &graph->plane->mesh;
    tt_edge *edges = malloc((graph->edge_count + graph->face_count) * sizeof *edges);
    if (!edges)
        return TOPOTIP_NO_MEMORY;
    filtration->edges = edges;
    for (uint32_t arc = 0; arc < mesh->arc_count; arc += 2)
        if (graph->kept[arc])
            edges[filtration->edge_count++] = edge_of(
                tt_segment_between(graph->plane, mesh->arcs[arc].origin, tt_end_of(mesh, arc)));
    for (size_t face = OUTSIDE + 1; face < graph->face_count; face++)
        edges[filtration->edge_count++] = edge_of(graph->deaths[face]);
    return tt_order_edges(edges, filtration->edge_count, graph->cancel);
}

/* TT_NONE unless the edge is the graph's. */
static uint32_t arc_of(const plane_graph *graph, tt_edge edge) {
    const tt_mesh *mesh = &graph->plane->mesh;
    const uint32_t first = mesh->first_arcs[edge.high];
    uint32_t arc = first;
    do {
        if (graph->kept[arc] && tt_end_of(mesh, arc) == edge.low)
            return arc;
        arc = mesh->arcs[arc].left;
    } while (arc != first);
    return TT_NONE;
}

/* Backwards in time, taking an edge out merges the holes on its two sides. The loop that it bore is
 * that of the one which is filled first. A merged hole's root is its face that is filled last. */
static topotip_status pair_edges(const plane_graph *graph, tt_arena *arena, tt_planar *planar) {
    const tt_filtration *filtration = planar->filtration;
    uint32_t *parents = TT_NEW(arena, uint32_t, graph->face_count),
             *ranks = TT_NEW(arena, uint32_t, graph->face_count);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    for (uint32_t face = 0; face < graph->face_count; face++) {
        const tt_segment death = graph->deaths[face];
        parents[face] = face;
        ranks[face] = face == OUTSIDE ? TT_NONE : tt_search_rank(filtration, death.high, death.low);
    }
    for (size_t rank = filtration->edge_count; rank-- > 0;) {
        const uint32_t arc = arc_of(graph, filtration->edges[rank]);
        planar->deaths[rank] = TT_NONE;
        if (arc == TT_NONE)
            continue;
        const uint32_t a = tt_find_root(parents, graph->faces[arc]),
                       b = tt_find_root(parents, graph->faces[tt_reverse(arc)]);
        if (a == b)
            continue;
        const uint32_t first_filled = ranks[a] < ranks[b] ? a : b;
        planar->deaths[rank] = ranks[first_filled];
        parents[first_filled] = first_filled == a ? b : a;
    }
    return TOPOTIP_OK;
}

static topotip_status list_pairs(const tt_planar *planar, tt_arena *arena, tt_list *pairs) {
    const size_t count = planar->filtration->edge_count;
    uint32_t *births = TT_NEW(arena, uint32_t, count); /* by the rank of a death, plus 1 */
    if (!births)
        return TOPOTIP_NO_MEMORY;
    for (uint32_t rank = 0; rank < count; rank++)
        if (planar->deaths[rank] != TT_NONE)
            births[planar->deaths[rank]] = rank + 1;
    for (uint32_t rank = 0; rank < count; rank++) {
        if (births[rank] == 0)
            continue;
        tt_pair *pair = TT_APPEND(pairs, tt_pair);
        if (!pair)
            return TOPOTIP_NO_MEMORY;
        *pair = (tt_pair){{.size = 2, .edge = births[rank] - 1}, {.size = 3, .edge = rank}};
    }
    return TOPOTIP_OK;
}

static topotip_status find_graph(plane_graph *graph, tt_polygon_solver solver, tt_arena *arena) {
    const size_t arc_count = graph->plane->mesh.arc_count;
    graph->kept = TT_NEW(arena, bool, arc_count);
    graph->faces = TT_NEW(arena, uint32_t, arc_count);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    TT_TRY(keep_edges(graph));
    graph->corners = TT_NEW(arena, uint32_t, 2 * graph->edge_count);
    graph->starts = TT_NEW(arena, size_t, graph->edge_count + 2);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    if (graph->plane->in_doubt)
        return TOPOTIP_OK;
    trace_faces(graph);
    return fill_faces(graph, solver, arena);
}

topotip_status tt_find_planar_pairs(const tt_space *vertices, double room,
                                    const topotip_settings *settings, tt_arena *arena,
                                    tt_filtration *filtration, tt_planar *planar, tt_list *pairs) {
    *filtration = (tt_filtration){.vertex_count = vertices->points.rows,
                                  .settings = settings,
                                  .vertices = *vertices,
                                  .radius = INFINITY};
    *planar = (tt_planar){.filtration = filtration};
    TT_TRY(tt_plane_init(vertices->points, settings->cancel, arena, &planar->plane));
    plane_graph graph = {.plane = &planar->plane, .cancel = settings->cancel};
    const tt_polygon_solver solver = {.plane = &planar->plane, .settings = settings, .room = room};
    TT_TRY(find_graph(&graph, solver, arena));
    if (planar->plane.in_doubt)
        return TOPOTIP_OK;
    TT_TRY(list_edges(&graph, filtration));
    planar->deaths = TT_NEW(arena, uint32_t, filtration->edge_count);
    TT_TRY(pair_edges(&graph, arena, planar));
    return list_pairs(planar, arena, pairs);
}
