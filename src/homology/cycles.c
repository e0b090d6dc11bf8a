/* Starting from the boundary of the death simplex, the youngest term is removed until it is the
 * birth simplex: by the boundary of its apparent cofacet, or by the reduced column of the pair that
 * is born there. */
#include "homology/cycles.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/work.h"
#include "homology/sweep_h2.h"

typedef struct column {
    tt_pair pair;
    tt_list terms;   /* a heap until reduced */
    tt_list filling; /* the simplices whose boundaries sum to the terms, over Z/2 */
    bool started, reduced;
    size_t waiting; /* the column that needs this one, so that nesting uses no call stack */
} column;

typedef struct tt_birth {
    tt_simplex simplex;
    size_t pair;
} birth;

static column *column_at(const tt_cycles *cycles, size_t number) {
    return (column *)cycles->columns.items + number;
}

static bool add_column(tt_cycles *cycles, tt_pair pair) {
    column *col = TT_APPEND(&cycles->columns, column);
    if (col)
        *col = (column){.pair = pair};
    return col != NULL;
}

size_t tt_pair_born_at(const tt_cycles *cycles, tt_simplex simplex) {
    const birth *found =
        bsearch(&simplex, cycles->births, cycles->listed, sizeof *found, tt_oldest_first);
    return found ? found->pair : TT_NO_PAIR;
}

/* Finds or adds the column of a triangle at which no listed or apparent pair is born. */
static bool find_unlisted(tt_cycles *cycles, tt_simplex triangle, size_t *number) {
    for (size_t i = cycles->listed; i < cycles->columns.count; i++)
        if (tt_is_same(column_at(cycles, i)->pair.birth, triangle)) {
            *number = i;
            return true;
        }
    *number = cycles->columns.count;
    tt_pair pair = {.birth = triangle};
    return tt_find_unlisted_death(cycles->filtration, triangle, &pair.death) == TOPOTIP_OK &&
           add_column(cycles, pair);
}

/* Only loops need their signs. */
static bool is_modulo_two(const tt_cycles *cycles, const column *col) {
    return col->pair.death.size > 3 || cycles->keep_fillings;
}

static bool add_simplex(const tt_cycles *cycles, column *col, tt_simplex simplex, int64_t factor) {
    return tt_add_boundary(cycles->filtration, &col->terms, simplex, factor) &&
           (!cycles->keep_fillings || tt_add_term(&col->filling, simplex, factor));
}

static bool add_terms(tt_list *sum, const tt_list *terms, size_t first, int64_t factor) {
    for (size_t i = first; i < terms->count; i++)
        if (!tt_add_term(sum, tt_term_at(terms, i)->simplex,
                         factor * tt_term_at(terms, i)->coefficient))
            return false;
    return true;
}

static bool put_back(column *col, tt_term term) {
    return tt_add_term(&col->terms, term.simplex, term.coefficient);
}

/* Adds the multiple of the cofacet's boundary that cancels the term. The sign of a facet in a
 * boundary is (-1)^place, for the place of the vertex that it lacks. */
static bool cancel_by_cofacet(const tt_cycles *cycles, column *col, tt_term term,
                              tt_simplex cofacet) {
    uint32_t apex = 0;
    while (apex < term.simplex.size && cofacet.vertices[apex] == term.simplex.vertices[apex])
        apex++;
    return put_back(col, term) &&
           add_simplex(cycles, col, cofacet, apex % 2 ? term.coefficient : -term.coefficient);
}

/* Adds the multiple of another column that cancels the term, or first switches to reducing that
 * one. */
static bool cancel_by_column(tt_cycles *cycles, size_t *current, tt_term term,
                             size_t pivot_column) {
    column *col = column_at(cycles, *current), *other = column_at(cycles, pivot_column);
    if (!other->reduced) {
        other->waiting = *current;
        *current = pivot_column;
        return put_back(col, term);
    }
    const int64_t factor =
        tt_term_at(&other->terms, 0)->coefficient > 0 ? -term.coefficient : term.coefficient;
    return add_terms(&col->terms, &other->terms, 1, factor) &&
           add_terms(&col->filling, &other->filling, 0, 1);
}

/* Takes one step on the column *current, and moves *current to the column to work on next. */
static bool advance(tt_cycles *cycles, size_t *current) {
    column *col = column_at(cycles, *current);
    if (!col->started) {
        col->started = true;
        return add_simplex(cycles, col, col->pair.death, 1);
    }
    const tt_term term = tt_take_youngest(&col->terms, is_modulo_two(cycles, col));
    if (term.coefficient == 0 ||
        (col->pair.birth.size && tt_is_same(term.simplex, col->pair.birth))) {
        *current = col->waiting;
        col->reduced = true;
        return put_back(col, term) && tt_collect_terms(&col->terms, is_modulo_two(cycles, col)) &&
               tt_collect_terms(&col->filling, true);
    }
    size_t pivot_column = tt_pair_born_at(cycles, term.simplex);
    /* An even term that no earlier column cancels is torsion. It vanishes over Z/2, so it is
     * dropped. */
    const bool is_even = term.coefficient % 2 == 0;
    if (pivot_column != TT_NO_PAIR) {
        if (is_even && pivot_column > *current)
            return true;
        return cancel_by_column(cycles, current, term, pivot_column);
    }
    const tt_simplex cofacet = tt_apparent_cofacet(cycles->filtration, term.simplex);
    if (cofacet.size > 0)
        return cancel_by_cofacet(cycles, col, term, cofacet);
    if (is_even)
        return true;
    return find_unlisted(cycles, term.simplex, &pivot_column) &&
           cancel_by_column(cycles, current, term, pivot_column);
}

topotip_status tt_cycle_of(tt_cycles *cycles, size_t pair, tt_list *terms) {
    column_at(cycles, pair)->waiting = TT_NO_PAIR;
    size_t current = pair;
    while (!column_at(cycles, pair)->reduced) {
        TT_TRY(tt_check_cancel(cycles->filtration->settings->cancel));
        if (!advance(cycles, &current))
            return TOPOTIP_NO_MEMORY;
    }
    *terms = column_at(cycles, pair)->terms;
    return TOPOTIP_OK;
}

topotip_status tt_close_triangle(tt_cycles *loops, tt_simplex triangle, tt_list *terms) {
    const size_t number = loops->columns.count;
    if (!add_column(loops, (tt_pair){.death = triangle}))
        return TOPOTIP_NO_MEMORY;
    TT_TRY(tt_cycle_of(loops, number, terms));
    *terms = column_at(loops, number)->filling;
    return TOPOTIP_OK;
}

topotip_status tt_cycles_init(tt_cycles *cycles, const tt_filtration *filtration,
                              const tt_list *pairs, tt_arena *arena) {
    *cycles = (tt_cycles){.filtration = filtration, .listed = pairs->count};
    cycles->births = TT_NEW(arena, birth, pairs->count);
    if (!cycles->births)
        return TOPOTIP_NO_MEMORY;
    for (size_t i = 0; i < pairs->count; i++) {
        const tt_pair pair = ((const tt_pair *)pairs->items)[i];
        cycles->births[i] = (birth){pair.birth, i};
        if (!add_column(cycles, pair))
            return TOPOTIP_NO_MEMORY;
    }
    qsort(cycles->births, pairs->count, sizeof(birth), tt_oldest_first);
    return TOPOTIP_OK;
}

void tt_cycles_clear(tt_cycles *cycles) {
    for (size_t i = 0; i < cycles->columns.count; i++) {
        free(column_at(cycles, i)->terms.items);
        free(column_at(cycles, i)->filling.items);
    }
    free(cycles->columns.items);
}
