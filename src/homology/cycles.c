/* Starting from the death triangle, the youngest edge is replaced until it is the birth edge: by
 * the other two sides of its apparent triangle, or by the rest of the cycle that it bore. */
#include "homology/cycles.h"

#include <stdlib.h>

#include "base/numbers.h"

#define NO_PAIR SIZE_MAX

typedef struct tt_column {
    tt_list edges; /* until reduced, a max-heap in which equal ranks cancel in twos */
    bool started, reduced;
    size_t waiting; /* the pair that needs this column, so that nesting uses no call stack */
} column;

typedef struct tt_birth {
    uint32_t edge;
    size_t pair;
} birth;

static bool push(tt_list *heap, uint32_t rank) {
    if (!TT_APPEND(heap, uint32_t))
        return false;
    uint32_t *ranks = heap->items;
    size_t place = heap->count - 1;
    for (; place > 0 && ranks[(place - 1) / 2] < rank; place = (place - 1) / 2)
        ranks[place] = ranks[(place - 1) / 2];
    ranks[place] = rank;
    return true;
}

static uint32_t pop(tt_list *heap) {
    uint32_t *ranks = heap->items;
    const uint32_t top = ranks[0], last = ranks[--heap->count];
    size_t place = 0;
    for (size_t child = 1; child < heap->count; child = 2 * place + 1) {
        child += child + 1 < heap->count && ranks[child + 1] > ranks[child];
        if (ranks[child] <= last)
            break;
        ranks[place] = ranks[child];
        place = child;
    }
    ranks[place] = last;
    return top;
}

/* Removes the youngest edge that does not cancel. TT_NONE if there is none. */
static uint32_t pop_youngest(tt_list *heap) {
    while (heap->count > 0) {
        const uint32_t rank = pop(heap);
        if (heap->count == 0 || *(uint32_t *)heap->items != rank)
            return rank;
        pop(heap);
    }
    return TT_NONE;
}

static bool push_sides(const tt_filtration *filtration, tt_list *heap, uint32_t rank,
                       uint32_t apex) {
    const tt_edge edge = filtration->edges[rank];
    return push(heap, tt_rank(filtration, edge.high, apex)) &&
           push(heap, tt_rank(filtration, edge.low, apex));
}

static int by_edge(const void *a, const void *b) {
    return TT_COMPARE(((const birth *)a)->edge, ((const birth *)b)->edge);
}

static size_t pair_born_at(const tt_cycles *cycles, uint32_t rank) {
    const birth key = {.edge = rank};
    const birth *found = bsearch(&key, cycles->births, cycles->count, sizeof key, by_edge);
    return found ? found->pair : NO_PAIR;
}

/* Turns the heap, whose youngest edge has been removed, into the sorted cycle. */
static bool finish(column *c, uint32_t youngest) {
    tt_list heap = c->edges;
    c->edges = (tt_list){0};
    uint32_t rank = youngest;
    for (uint32_t *entry; rank != TT_NONE && (entry = TT_APPEND(&c->edges, uint32_t));) {
        *entry = rank;
        rank = pop_youngest(&heap);
    }
    free(heap.items);
    c->reduced = rank == TT_NONE;
    return c->reduced;
}

/* Takes one step on the column of *current, and moves *current to the pair to work on next. */
static bool advance(tt_cycles *cycles, size_t *current) {
    column *c = &cycles->columns[*current];
    const tt_pair pair = cycles->pairs[*current];
    if (!c->started) {
        c->started = true;
        return push(&c->edges, pair.death) &&
               push_sides(cycles->filtration, &c->edges, pair.death, pair.apex);
    }
    const uint32_t rank = pop_youngest(&c->edges);
    if (rank == pair.birth) {
        *current = c->waiting;
        return finish(c, rank);
    }
    const size_t borne = pair_born_at(cycles, rank);
    if (borne == NO_PAIR)
        return push_sides(cycles->filtration, &c->edges, rank,
                          tt_apparent_apex(cycles->filtration, rank));
    column *other = &cycles->columns[borne];
    if (!other->reduced) {
        other->waiting = *current;
        *current = borne;
        return push(&c->edges, rank);
    }
    for (size_t i = 1; i < other->edges.count; i++)
        if (!push(&c->edges, ((const uint32_t *)other->edges.items)[i]))
            return false;
    return true;
}

const tt_list *tt_cycle_of(tt_cycles *cycles, size_t pair) {
    column *wanted = &cycles->columns[pair];
    wanted->waiting = NO_PAIR;
    for (size_t current = pair; !wanted->reduced;)
        if (!advance(cycles, &current))
            return NULL;
    return &wanted->edges;
}

topotip_status tt_cycles_init(tt_cycles *cycles, const tt_filtration *filtration,
                              const tt_list *pairs, tt_arena *arena) {
    column *columns = TT_NEW(arena, column, pairs->count);
    birth *births = TT_NEW(arena, birth, pairs->count);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    *cycles = (tt_cycles){filtration, pairs->items, pairs->count, columns, births};
    for (size_t i = 0; i < pairs->count; i++)
        births[i] = (birth){cycles->pairs[i].birth, i};
    qsort(births, pairs->count, sizeof *births, by_edge);
    return TOPOTIP_OK;
}

void tt_cycles_clear(tt_cycles *cycles) {
    for (size_t i = 0; i < cycles->count; i++)
        free(cycles->columns[i].edges.items);
}
