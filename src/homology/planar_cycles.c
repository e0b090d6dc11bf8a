/* From the boundary of the death triangle, the youngest edge is removed until it is the birth edge.
 * An edge with a lune gives way to the other sides of its first triangle. Any other bore a loop
 * that died earlier, so that loop's death triangle is added, whose own reduction cancels the edge.
 */
#include "homology/planar_cycles.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/work.h"
#include "homology/chain.h"

typedef struct reduction {
    tt_planar *planar;
    tt_list heap; /* of tt_segment, with the youngest on top. One that comes twice cancels */
    bool failed;
} reduction;

static void push(reduction *r, tt_segment edge) {
    if (!TT_APPEND(&r->heap, tt_segment)) {
        r->failed = true;
        return;
    }
    tt_segment *heap = r->heap.items;
    size_t place = r->heap.count - 1;
    for (; place > 0 && tt_enters_before(&r->planar->plane, heap[(place - 1) / 2], edge);
         place = (place - 1) / 2)
        heap[place] = heap[(place - 1) / 2];
    heap[place] = edge;
}

static tt_segment pop(reduction *r) {
    tt_plane *plane = &r->planar->plane;
    tt_segment *heap = r->heap.items;
    const tt_segment top = heap[0], last = heap[--r->heap.count];
    size_t place = 0;
    for (size_t child = 1; child < r->heap.count; child = 2 * place + 1) {
        if (child + 1 < r->heap.count && tt_enters_before(plane, heap[child], heap[child + 1]))
            child++;
        if (!tt_enters_before(plane, last, heap[child]))
            break;
        heap[place] = heap[child];
        place = child;
    }
    heap[place] = last;
    return top;
}

/* Of those that do not cancel. False if there is none. */
static bool take_youngest(reduction *r, tt_segment *edge) {
    while (r->heap.count > 0) {
        *edge = pop(r);
        if (r->heap.count == 0 || !tt_is_same_segment(*edge, *(tt_segment *)r->heap.items))
            return true;
        pop(r);
    }
    return false;
}

static tt_segment segment_at(const tt_planar *planar, uint32_t rank) {
    const tt_edge edge = planar->filtration->edges[rank];
    return tt_segment_between(&planar->plane, edge.high, edge.low);
}

static void push_sides(reduction *r, tt_segment edge, uint32_t apex) {
    push(r, tt_segment_between(&r->planar->plane, edge.high, apex));
    push(r, tt_segment_between(&r->planar->plane, edge.low, apex));
}

/* The two halves of a death edge's lune are not joined. The first triangle on the edge cancels it,
 * and the first on its other side kills the loop. */
static void push_death_triangle(reduction *r, uint32_t rank) {
    const tt_segment edge = segment_at(r->planar, rank);
    const uint32_t apex = tt_find_apexes(&r->planar->plane, edge).opposite;
    if (apex == TT_NONE) {
        r->planar->plane.in_doubt = true;
        return;
    }
    push(r, edge);
    push_sides(r, edge, apex);
}

/* `death` is the rank at which the loop being built dies. */
static void replace(reduction *r, tt_segment edge, uint32_t death) {
    const uint32_t apex = tt_find_apexes(&r->planar->plane, edge).first;
    if (apex != TT_NONE) {
        push_sides(r, edge, apex);
        return;
    }
    const uint32_t rank = tt_search_rank(r->planar->filtration, edge.high, edge.low);
    if (rank == TT_NONE || r->planar->deaths[rank] >= death) {
        r->planar->plane.in_doubt = true;
        return;
    }
    push(r, edge);
    push_death_triangle(r, r->planar->deaths[rank]);
}

static topotip_status reduce(reduction *r, const tt_pair *pair) {
    tt_plane *plane = &r->planar->plane;
    const tt_segment birth = segment_at(r->planar, pair->birth.edge);
    push_death_triangle(r, pair->death.edge);
    tt_segment edge;
    while (!r->failed && !plane->in_doubt) {
        TT_TRY(tt_check_cancel(r->planar->filtration->settings->cancel));
        if (!take_youngest(r, &edge)) {
            plane->in_doubt = true;
        } else if (tt_is_same_segment(edge, birth)) {
            push(r, edge);
            break;
        } else {
            replace(r, edge, pair->death.edge);
        }
    }
    return r->failed ? TOPOTIP_NO_MEMORY : TOPOTIP_OK;
}

static topotip_status collect_terms(reduction *r, tt_arena *arena, tt_list *terms) {
    tt_term *items = TT_NEW(arena, tt_term, r->heap.count);
    if (!items)
        return TOPOTIP_NO_MEMORY;
    *terms = (tt_list){.items = items};
    tt_segment edge;
    while (take_youngest(r, &edge))
        items[terms->count++] = (tt_term){{.vertices = {edge.low, edge.high}, .size = 2}, 1};
    return TOPOTIP_OK;
}

topotip_status tt_planar_cycle(tt_planar *planar, const tt_pair *pair, tt_arena *arena,
                               tt_list *terms) {
    reduction r = {.planar = planar};
    topotip_status status = reduce(&r, pair);
    if (status == TOPOTIP_OK)
        status = collect_terms(&r, arena, terms);
    free(r.heap.items);
    return status;
}
