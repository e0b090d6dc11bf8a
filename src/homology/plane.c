#include "homology/plane.h"

#include "base/error.h"
#include "cloud/predicates.h"

/* Lets a search reach the points that only tie with its edge. */
static const double MARGIN = 1 + 1e-9;

topotip_status tt_plane_init(tt_matrix points, const volatile int *cancel, tt_arena *arena,
                             tt_plane *plane) {
    *plane = (tt_plane){.queue = TT_NEW(arena, uint32_t, points.rows)};
    plane->visits = TT_NEW(arena, uint32_t, points.rows);
    return tt_triangulate(points, cancel, arena, &plane->mesh);
}

bool tt_is_in_lune(tt_plane *plane, tt_segment edge, uint32_t point) {
    return point != edge.high && point != edge.low &&
           tt_enters_before(plane, tt_segment_between(plane, edge.high, point), edge) &&
           tt_enters_before(plane, tt_segment_between(plane, edge.low, point), edge);
}

/* Fills the queue with the points that are as near to the edge's high end as its low end is, and
 * returns their number. Each has a Delaunay neighbour that is nearer still, so none is missed. */
static size_t list_disc(tt_plane *plane, tt_segment edge) {
    const tt_mesh *mesh = &plane->mesh;
    size_t count = 1;
    plane->queue[0] = edge.high;
    plane->visit++;
    plane->visits[edge.high] = plane->visit;
    for (size_t i = 0; i < count; i++) {
        const uint32_t first = mesh->first_arcs[plane->queue[i]];
        uint32_t arc = first;
        do {
            const uint32_t point = tt_end_of(mesh, arc);
            if (plane->visits[point] != plane->visit &&
                tt_segment_between(plane, edge.high, point).square <= MARGIN * edge.square)
                plane->queue[count++] = point;
            plane->visits[point] = plane->visit;
            arc = mesh->arcs[arc].left;
        } while (arc != first);
    }
    return count;
}

/* Triangles on one edge enter in the order of their younger other sides. */
static tt_segment younger_side(tt_plane *plane, tt_segment edge, uint32_t apex) {
    const tt_segment a = tt_segment_between(plane, edge.high, apex),
                     b = tt_segment_between(plane, edge.low, apex);
    return tt_enters_before(plane, a, b) ? b : a;
}

static bool is_earlier(tt_plane *plane, tt_segment edge, uint32_t apex, uint32_t other) {
    if (apex == TT_NONE || other == TT_NONE)
        return apex != TT_NONE;
    return tt_enters_before(plane, younger_side(plane, edge, apex),
                            younger_side(plane, edge, other));
}

tt_apexes tt_find_apexes(tt_plane *plane, tt_segment edge) {
    uint32_t left = TT_NONE, right = TT_NONE;
    const size_t count = list_disc(plane, edge);
    for (size_t i = 1; i < count; i++) {
        const uint32_t point = plane->queue[i];
        if (!tt_is_in_lune(plane, edge, point))
            continue;
        const bool is_left = tt_turns_left(
            tt_place_of(plane, edge.low), tt_place_of(plane, edge.high), tt_place_of(plane, point));
        uint32_t *best = is_left ? &left : &right;
        if (is_earlier(plane, edge, point, *best))
            *best = point;
    }
    return is_earlier(plane, edge, left, right) ? (tt_apexes){left, right}
                                                : (tt_apexes){right, left};
}
