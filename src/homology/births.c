/* Each point walks the k-d tree outwards. A few neighbours that it has met serve as witnesses: a
 * point or a whole box is passed over if a witness lies in the lune of the edge to it. */
#include "homology/births.h"

#include <math.h>

#include "base/error.h"
#include "base/numbers.h"
#include "cloud/neighbours.h"

enum { MOST_WITNESSES = 32 };

/* A witness must be inside the lune by more than any tie. */
static const double SURELY = 1 - 1e-9;

typedef struct search {
    tt_tree tree;
    const double *point;
    size_t place, witness_count;
    const double *witnesses[MOST_WITNESSES];
    double squares[MOST_WITNESSES]; /* of their distances from the point */
    double longest;                 /* the square of the longest edge with an empty lune so far */
} search;

/* Whether no point of the box can end a longer edge. */
static bool is_screened(const search *s, const double *low, const double *high) {
    const size_t d = s->tree.points.columns;
    double nearest = 0, farthest = 0;
    for (size_t k = 0; k < d; k++) {
        const double below = low[k] - s->point[k], above = s->point[k] - high[k];
        nearest += tt_square(below > 0 ? below : above > 0 ? above : 0);
        farthest += tt_square(below < above ? below : above);
    }
    for (size_t w = 0; w < s->witness_count; w++) {
        if (s->squares[w] >= SURELY * nearest)
            continue;
        double excess = s->squares[w]; /* the most that the witness's square exceeds the point's */
        for (size_t k = 0; k < d; k++) {
            const double step = s->witnesses[w][k] - s->point[k];
            excess -= 2 * step * ((step > 0 ? low[k] : high[k]) - s->point[k]);
        }
        if (excess < (SURELY - 1) * farthest)
            return true;
    }
    return false;
}

static bool has_empty_lune(const search *s, const double *other, double square) {
    const tt_matrix points = s->tree.points;
    for (size_t k = 0; k < points.rows; k++) { /* outwards, since rows near each other are near */
        const size_t i = (s->place + (k % 2 ? k / 2 + 1 : points.rows - k / 2)) % points.rows;
        if (tt_squared_distance(tt_row(points, i), other, points.columns) < SURELY * square &&
            tt_squared_distance(tt_row(points, i), s->point, points.columns) < SURELY * square)
            return false;
    }
    return true;
}

static void meet(search *s, const double *other) {
    const size_t d = s->tree.points.columns;
    const double square = tt_squared_distance(s->point, other, d);
    for (size_t w = 0; w < s->witness_count; w++)
        if (s->squares[w] < SURELY * square &&
            tt_squared_distance(s->witnesses[w], other, d) < SURELY * square)
            return;
    if (square > 0 && s->witness_count < MOST_WITNESSES) {
        s->witnesses[s->witness_count] = other;
        s->squares[s->witness_count++] = square;
    }
    if (square > s->longest && has_empty_lune(s, other, square))
        s->longest = square;
}

static void walk(search *s) {
    tt_node stack[TT_DEEPEST];
    stack[0] = tt_root_of(&s->tree);
    s->witness_count = 0;
    for (size_t depth = 1; depth > 0;) {
        const tt_node n = stack[--depth];
        const double *low = tt_row(s->tree.boxes, n.number);
        if (is_screened(s, low, low + s->tree.points.columns))
            continue;
        if (n.end - n.start > s->tree.leaf) {
            tt_split_node(&s->tree, n, s->point, stack + depth);
            depth += 2;
        } else {
            for (size_t i = n.start; i < n.end; i++)
                meet(s, tt_row(s->tree.points, i));
        }
    }
}

topotip_status tt_bound_births(tt_matrix points, double *length) {
    tt_arena arena = {0};
    search s = {0};
    const topotip_status status = tt_build_tree(points, 8, &arena, &s.tree);
    for (size_t i = 0; i < points.rows && status == TOPOTIP_OK; i++) {
        s.point = tt_row(s.tree.points, s.place = i);
        walk(&s);
    }
    tt_release(arena);
    *length = sqrt(s.longest) / SURELY;
    return status;
}
