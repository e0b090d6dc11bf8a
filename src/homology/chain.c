#include "homology/chain.h"

#include <stdlib.h>

/* Prevents overflow. It is far above any real cycle's coefficient, and even, so parity is kept. */
enum { COEFFICIENT_MODULUS = 1 << 16 };

bool tt_add_term(tt_list *chain, tt_simplex simplex, int64_t coefficient) {
    if (!TT_APPEND(chain, tt_term))
        return false;
    tt_term *terms = chain->items;
    size_t place = chain->count - 1;
    while (place > 0) {
        const size_t parent = (place - 1) / 2;
        if (!tt_is_older(terms[parent].simplex, simplex))
            break;
        terms[place] = terms[parent];
        place = parent;
    }
    terms[place] = (tt_term){simplex, coefficient};
    return true;
}

bool tt_add_boundary(const tt_filtration *filtration, tt_list *chain, tt_simplex simplex,
                     int64_t coefficient) {
    for (uint32_t place = 0; place < simplex.size; place++)
        if (!tt_add_term(chain, tt_facet(filtration, simplex, place),
                         place % 2 ? -coefficient : coefficient))
            return false;
    return true;
}

static tt_term pop(tt_list *chain) {
    tt_term *terms = chain->items;
    chain->count--;
    const tt_term top = terms[0], last = terms[chain->count];
    size_t place = 0;
    for (size_t child = 1; child < chain->count; child = 2 * place + 1) {
        if (child + 1 < chain->count && tt_is_older(terms[child].simplex, terms[child + 1].simplex))
            child++;
        if (!tt_is_older(last.simplex, terms[child].simplex))
            break;
        terms[place] = terms[child];
        place = child;
    }
    terms[place] = last;
    return top;
}

tt_term tt_take_youngest(tt_list *chain, bool modulo_two) {
    tt_term sum = {0};
    while (chain->count > 0 && sum.coefficient == 0) {
        sum = pop(chain);
        while (chain->count > 0 && tt_is_same(tt_term_at(chain, 0)->simplex, sum.simplex))
            sum.coefficient += pop(chain).coefficient;
        sum.coefficient %= modulo_two ? 2 : COEFFICIENT_MODULUS;
    }
    return sum;
}

bool tt_collect_terms(tt_list *chain, bool modulo_two) {
    tt_list heap = *chain;
    *chain = (tt_list){0};
    tt_term term = tt_take_youngest(&heap, modulo_two);
    while (term.coefficient != 0) {
        tt_term *entry = TT_APPEND(chain, tt_term);
        if (!entry)
            break;
        *entry = term;
        term = tt_take_youngest(&heap, modulo_two);
    }
    free(heap.items);
    return term.coefficient == 0;
}
