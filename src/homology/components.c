#include "homology/components.h"

#include <math.h>
#include <stdlib.h>

/* Any cloud has smaller components, of a few outlying points. They are not clusters. */
enum { MIN_CLUSTER = 6, MIN_CLUSTER_PERCENT = 3 };

typedef struct set {
    tt_component members;
    uint32_t last;
    size_t highest_place;
} set;

static int largest_first(const void *left, const void *right) {
    const set *a = left, *b = right;
    return a->members.size != b->members.size ? TT_COMPARE(b->members.size, a->members.size)
                                              : TT_COMPARE(a->highest_place, b->highest_place);
}

/* Relabels the smaller side, so no vertex is relabelled more than log N times. */
static void merge(tt_components *components, set *sets, uint32_t *labels, tt_edge edge,
                  uint32_t rank) {
    set *larger = &sets[labels[edge.high]], *smaller = &sets[labels[edge.low]];
    if (largest_first(larger, smaller) > 0) {
        larger = smaller;
        smaller = &sets[labels[edge.high]];
    }
    components->merges[components->merge_count++] =
        (tt_merge){smaller->members, larger->members, rank};
    for (uint32_t i = 0, v = smaller->members.first; i < smaller->members.size;
         i++, v = components->next[v])
        labels[v] = (uint32_t)(larger - sets);
    components->next[larger->last] = smaller->members.first;
    components->joints[larger->last] = rank;
    larger->last = smaller->last;
    larger->members.size += smaller->members.size;
    larger->highest_place = tt_max(larger->highest_place, smaller->highest_place);
    smaller->members.size = 0;
}

topotip_status tt_find_components(const tt_filtration *filtration, const size_t *places,
                                  tt_arena *arena, tt_components *components) {
    const size_t n = filtration->vertex_count;
    *components = (tt_components){.merges = TT_NEW(arena, tt_merge, n)};
    components->next = TT_NEW(arena, uint32_t, n);
    components->joints = TT_NEW(arena, uint32_t, n);
    uint32_t *labels = TT_NEW(arena, uint32_t, n);
    set *sets = TT_NEW(arena, set, n);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    for (uint32_t v = 0; v < n; v++) {
        sets[v] = (set){{v, 1}, v, places[v]};
        labels[v] = v;
    }
    for (uint32_t rank = 0; rank < filtration->edge_count && components->merge_count + 1 < n;
         rank++) {
        const tt_edge edge = filtration->edges[rank];
        if (labels[edge.high] != labels[edge.low])
            merge(components, sets, labels, edge, rank);
    }
    qsort(sets, n, sizeof *sets, largest_first);
    for (size_t i = 1; components->merge_count + 1 < n; i++)
        components->merges[components->merge_count++] =
            (tt_merge){sets[i].members, sets[0].members, TT_NONE};
    return TOPOTIP_OK;
}

static double median_edge(const tt_filtration *filtration, const tt_components *components,
                          tt_component side, double *lengths) {
    for (uint32_t i = 0, v = side.first; i + 1 < side.size; i++, v = components->next[v])
        lengths[i] = filtration->edges[components->joints[v]].length;
    qsort(lengths, side.size - 1, sizeof *lengths, tt_ascending);
    return lengths[(side.size - 1) / 2];
}

double tt_cluster_spacing(const tt_filtration *filtration, const tt_components *components,
                          const tt_merge *merge, double *workspace) {
    const size_t size = merge->smaller.size;
    if (size < MIN_CLUSTER || 100 * size < MIN_CLUSTER_PERCENT * filtration->vertex_count)
        return 0;
    return fmax(median_edge(filtration, components, merge->smaller, workspace),
                median_edge(filtration, components, merge->larger, workspace));
}
