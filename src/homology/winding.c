/* Which of the box's walls an edge crosses is a cocycle over Z/2, one for each wall, and their cup
 * products are the box's own classes in dimension 2. A cycle is the box's if any is odd on it. */
#include "homology/winding.h"

enum { WALLS = 64 };

static uint64_t crossings(const tt_space *space, tt_simplex simplex, size_t from, size_t to) {
    const tt_matrix points = space->points;
    return tt_walls_crossed(space->lattice, tt_row(points, simplex.vertices[from]),
                            tt_row(points, simplex.vertices[to]), points.columns);
}

static bool loop_winds(const tt_space *space, const tt_list *terms) {
    uint64_t crossed = 0;
    for (size_t i = 0; i < terms->count; i++)
        if (tt_term_at(terms, i)->coefficient % 2 != 0)
            crossed ^= crossings(space, tt_term_at(terms, i)->simplex, 0, 1);
    return crossed != 0;
}

static bool cavity_winds(const tt_space *space, const tt_list *terms) {
    uint64_t products[WALLS] = {0};
    for (size_t i = 0; i < terms->count; i++) {
        const tt_simplex triangle = tt_term_at(terms, i)->simplex;
        const uint64_t front = crossings(space, triangle, 0, 1);
        const uint64_t back = crossings(space, triangle, 1, 2);
        if ((front ^ back) != crossings(space, triangle, 0, 2))
            return true; /* the triangle is so large that it goes round by itself */
        for (size_t wall = 0; wall < WALLS; wall++)
            if ((front >> wall) & 1)
                products[wall] ^= back;
    }
    for (size_t wall = 0; wall < WALLS; wall++)
        if (products[wall] != 0)
            return true;
    return false;
}

bool tt_winds_round_box(const tt_space *space, const tt_list *terms) {
    return tt_term_at(terms, 0)->simplex.size == 2 ? loop_winds(space, terms)
                                                   : cavity_winds(space, terms);
}
