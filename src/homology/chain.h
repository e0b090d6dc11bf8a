/* A chain: a sum of simplices with integer coefficients, kept as a heap with its youngest term on
 * top. */
#ifndef TT_CHAIN_H
#define TT_CHAIN_H

#include "homology/simplex.h"

typedef struct tt_term {
    tt_simplex simplex; /* oriented by ascending vertices */
    int64_t coefficient;
} tt_term;

/* `chain` is a list of tt_term. These return false if memory ran out. */
bool tt_add_term(tt_list *chain, tt_simplex simplex, int64_t coefficient);
bool tt_add_boundary(const tt_filtration *filtration, tt_list *chain, tt_simplex simplex,
                     int64_t coefficient);

/* Removes the youngest term that does not cancel, over the integers or over Z/2. Its coefficient is
 * 0 if there is none. */
tt_term tt_take_youngest(tt_list *chain, bool modulo_two);

/* Turns the heap into a list of distinct terms, youngest first. */
bool tt_collect_terms(tt_list *chain, bool modulo_two);

static inline const tt_term *tt_term_at(const tt_list *chain, size_t number) {
    return (const tt_term *)chain->items + number;
}

#endif
