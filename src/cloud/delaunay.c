/* Guibas and Stolfi's divide and conquer (1985), from the bottom up. It costs N log N. */
#include "cloud/delaunay.h"

#include <math.h>

#include "base/error.h"
#include "base/work.h"
#include "cloud/predicates.h"

typedef struct builder {
    tt_mesh mesh;
    uint32_t unused; /* the first of the removed edges, which `left` links; or TT_NO_ORIGIN */
} builder;

/* The triangulation of a run of the points. */
typedef struct part {
    uint32_t from_first; /* the hull's arc from the first point, with the inside on its left */
    uint32_t from_last;  /* that from the last point, with the inside on its right */
    size_t count;
} part;

static const double *origin_of(const builder *b, uint32_t arc) {
    return tt_row(b->mesh.points, b->mesh.arcs[arc].origin);
}

static const double *end_of(const builder *b, uint32_t arc) {
    return origin_of(b, tt_reverse(arc));
}

static bool is_left_of(const builder *b, const double *point, uint32_t arc) {
    return tt_turns_left(origin_of(b, arc), end_of(b, arc), point);
}

/* The next arc round the face on this one's left. */
static uint32_t next_in_face(const builder *b, uint32_t arc) {
    return b->mesh.arcs[tt_reverse(arc)].right;
}

static uint32_t new_edge(builder *b, uint32_t origin, uint32_t end) {
    uint32_t arc = b->unused;
    if (arc == TT_NO_ORIGIN) {
        arc = b->mesh.arc_count;
        b->mesh.arc_count += 2;
    } else {
        b->unused = b->mesh.arcs[arc].left;
    }
    b->mesh.arcs[arc] = (tt_arc){origin, arc, arc};
    b->mesh.arcs[tt_reverse(arc)] = (tt_arc){end, tt_reverse(arc), tt_reverse(arc)};
    return arc;
}

static void insert_left_of(tt_arc *arcs, uint32_t neighbour, uint32_t arc) {
    arcs[arc].right = neighbour;
    arcs[arc].left = arcs[neighbour].left;
    arcs[arcs[neighbour].left].right = arc;
    arcs[neighbour].left = arc;
}

static void unlink_arc(tt_arc *arcs, uint32_t arc) {
    arcs[arcs[arc].left].right = arcs[arc].right;
    arcs[arcs[arc].right].left = arcs[arc].left;
    arcs[arc].origin = TT_NO_ORIGIN;
}

static void remove_edge(builder *b, uint32_t arc) {
    unlink_arc(b->mesh.arcs, arc);
    unlink_arc(b->mesh.arcs, tt_reverse(arc));
    b->mesh.arcs[arc].left = b->unused;
    b->unused = arc;
}

/* A new arc from the end of `before` to the origin of `after`, with one face on the left of all. */
static uint32_t bridge(builder *b, uint32_t before, uint32_t after) {
    const uint32_t arc = new_edge(b, tt_end_of(&b->mesh, before), b->mesh.arcs[after].origin);
    insert_left_of(b->mesh.arcs, next_in_face(b, before), arc);
    insert_left_of(b->mesh.arcs, after, tt_reverse(arc));
    return arc;
}

/* Of two or three points. */
static part begin_part(builder *b, uint32_t first, size_t count) {
    const uint32_t one = new_edge(b, first, first + 1);
    if (count == 2)
        return (part){one, tt_reverse(one), count};
    const uint32_t two = new_edge(b, first + 1, first + 2);
    insert_left_of(b->mesh.arcs, tt_reverse(one), two);
    if (is_left_of(b, end_of(b, two), tt_reverse(one))) {
        const uint32_t three = bridge(b, two, one);
        return (part){tt_reverse(three), three, count};
    }
    if (is_left_of(b, end_of(b, two), one))
        bridge(b, two, one);
    return (part){one, tt_reverse(two), count};
}

/* Joins the parts by their lower common tangent, and returns its arc from the right one. */
static uint32_t add_base(builder *b, part left, part right, part *joined) {
    const tt_arc *arcs = b->mesh.arcs;
    uint32_t on_left = left.from_last, on_right = right.from_first;
    while (true) {
        if (is_left_of(b, origin_of(b, on_right), on_left))
            on_left = next_in_face(b, on_left);
        else if (is_left_of(b, origin_of(b, on_left), tt_reverse(on_right)))
            on_right = arcs[tt_reverse(on_right)].left;
        else
            break;
    }
    const uint32_t base = bridge(b, tt_reverse(on_right), on_left);
    *joined = (part){left.from_first, right.from_last, left.count + right.count};
    if (arcs[on_left].origin == arcs[left.from_first].origin)
        joined->from_first = tt_reverse(base);
    if (arcs[on_right].origin == arcs[right.from_last].origin)
        joined->from_last = base;
    return base;
}

static uint32_t turn(const builder *b, uint32_t arc, bool leftwards) {
    return leftwards ? b->mesh.arcs[arc].left : b->mesh.arcs[arc].right;
}

/* The arc from one end of the base to the point that could be joined to its other end, or
 * TT_NO_ORIGIN. Removes the edges in its way, which are no longer Delaunay. */
static uint32_t find_candidate(builder *b, uint32_t base, bool on_left) {
    const uint32_t side = on_left ? tt_reverse(base) : base;
    uint32_t candidate = turn(b, side, on_left);
    if (!is_left_of(b, end_of(b, candidate), tt_reverse(base)))
        return TT_NO_ORIGIN;
    uint32_t next = turn(b, candidate, on_left);
    while (next != side && tt_is_in_circle(end_of(b, base), origin_of(b, base),
                                           end_of(b, candidate), end_of(b, next))) {
        remove_edge(b, candidate);
        candidate = next;
        next = turn(b, candidate, on_left);
    }
    return candidate;
}

static part merge(builder *b, part left, part right) {
    part joined;
    uint32_t base = add_base(b, left, right, &joined);
    while (true) {
        const uint32_t on_left = find_candidate(b, base, true),
                       on_right = find_candidate(b, base, false);
        if (on_left == TT_NO_ORIGIN && on_right == TT_NO_ORIGIN)
            return joined;
        const bool takes_right =
            on_left == TT_NO_ORIGIN ||
            (on_right != TT_NO_ORIGIN && tt_is_in_circle(end_of(b, base), origin_of(b, base),
                                                         end_of(b, on_left), end_of(b, on_right)));
        base = takes_right ? bridge(b, on_right, tt_reverse(base))
                           : bridge(b, tt_reverse(base), tt_reverse(on_left));
    }
}

bool tt_can_triangulate(tt_matrix points) {
    if (points.columns != 2 || points.rows < 2)
        return false;
    for (size_t i = 0; i < 2 * points.rows; i++)
        if (points.values[i] != 0 && fabs(points.values[i]) < TT_LEAST_COORDINATE)
            return false;
    return true;
}

/* Parts wait on a stack until one as large lies beside them, as in a merge sort. */
static topotip_status merge_all(builder *b, const volatile int *cancel) {
    const size_t n = b->mesh.points.rows;
    part stack[64];
    size_t depth = 0;
    for (size_t done = 0; done < n;) {
        const size_t count = n - done == 3 ? 3 : 2;
        part newest = begin_part(b, (uint32_t)done, count);
        done += count;
        while (depth > 0 && (done == n || stack[depth - 1].count <= newest.count))
            newest = merge(b, stack[--depth], newest);
        stack[depth++] = newest;
        b->mesh.outer_arc = newest.from_last;
        TT_TRY(tt_check_cancel(cancel));
    }
    return TOPOTIP_OK;
}

topotip_status tt_triangulate(tt_matrix points, const volatile int *cancel, tt_arena *arena,
                              tt_mesh *mesh) {
    builder b = {.mesh.points = points, .unused = TT_NO_ORIGIN};
    b.mesh.arcs = TT_NEW(arena, tt_arc, 6 * points.rows); /* a plane graph has under 3 N edges */
    b.mesh.first_arcs = TT_NEW(arena, uint32_t, points.rows);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    TT_TRY(merge_all(&b, cancel));
    for (uint32_t arc = 0; arc < b.mesh.arc_count; arc++)
        if (b.mesh.arcs[arc].origin != TT_NO_ORIGIN)
            b.mesh.first_arcs[b.mesh.arcs[arc].origin] = arc;
    *mesh = b.mesh;
    return TOPOTIP_OK;
}
