#include "homology/simplex.h"

int tt_oldest_first(const void *a, const void *b) {
    return tt_compare_orders(((const tt_simplex *)a)->order, ((const tt_simplex *)b)->order);
}

/* Fills the order and the youngest edge from the vertices. Under geometric ties the order is by the
 * edges' ranks, youngest first; four of them determine a tetrahedron. Under index ties it is by
 * diameter, and then descending colexicographic. */
static tt_simplex ranked(const tt_filtration *filtration, tt_simplex simplex) {
    uint64_t ranks[7] = {0}, colex = 0;
    size_t count = 0;
    for (uint32_t i = simplex.size; i-- > 0;) {
        colex = colex << 16 | simplex.vertices[i];
        for (uint32_t j = 0; j < i; j++) {
            const uint32_t rank = tt_rank(filtration, simplex.vertices[i], simplex.vertices[j]);
            size_t place = count++;
            for (; place > 0 && ranks[place - 1] < rank; place--)
                ranks[place] = ranks[place - 1];
            ranks[place] = rank;
        }
    }
    simplex.edge = (uint32_t)ranks[0];
    if (filtration->ties == TOPOTIP_TIES_GEOMETRIC) {
        simplex.order = (tt_order){ranks[0] << 32 | ranks[1], ranks[2] << 32 | ranks[3]};
        return simplex;
    }
    const union {
        double length;
        uint64_t bits; /* these have the same order as the lengths */
    } diameter = {filtration->edges[simplex.edge].length};
    simplex.order = (tt_order){diameter.bits, ~colex};
    return simplex;
}

tt_simplex tt_edge_simplex(const tt_filtration *filtration, uint32_t rank) {
    const tt_edge edge = filtration->edges[rank];
    return ranked(filtration, (tt_simplex){.vertices = {edge.low, edge.high}, .size = 2});
}

tt_simplex tt_cone(const tt_filtration *filtration, tt_simplex base, uint32_t apex) {
    uint32_t place = base.size;
    base.size++;
    for (; place > 0 && base.vertices[place - 1] > apex; place--)
        base.vertices[place] = base.vertices[place - 1];
    base.vertices[place] = apex;
    return ranked(filtration, base);
}

tt_simplex tt_facet(const tt_filtration *filtration, tt_simplex simplex, uint32_t place) {
    simplex.size--;
    for (uint32_t i = place; i < simplex.size; i++)
        simplex.vertices[i] = simplex.vertices[i + 1];
    return ranked(filtration, simplex);
}

/* Only cofacets that enter with the triangle's own batch can have it as their youngest facet. */
static tt_simplex first_tetrahedron(const tt_filtration *filtration, tt_simplex triangle) {
    const uint32_t *v = triangle.vertices;
    const uint32_t end = tt_batch_end(filtration, triangle.edge);
    tt_simplex first = {0};
    for (uint32_t apex = 0; apex < filtration->vertex_count; apex++) {
        if (tt_rank(filtration, v[0], apex) >= end || tt_rank(filtration, v[1], apex) >= end ||
            tt_rank(filtration, v[2], apex) >= end)
            continue;
        const tt_simplex cofacet = tt_cone(filtration, triangle, apex);
        if (first.size == 0 || tt_is_older(cofacet, first))
            first = cofacet;
    }
    return first;
}

tt_simplex tt_apparent_cofacet(const tt_filtration *filtration, tt_simplex simplex) {
    if (simplex.size == 2) {
        const uint32_t apex = tt_apparent_apex(filtration, simplex.edge);
        return apex == TT_NONE ? (tt_simplex){0} : tt_cone(filtration, simplex, apex);
    }
    const tt_simplex first = first_tetrahedron(filtration, simplex);
    for (uint32_t place = 0; place < first.size; place++)
        if (tt_is_older(simplex, tt_facet(filtration, first, place)))
            return (tt_simplex){0};
    return first;
}
