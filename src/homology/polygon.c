/* A face is filled by the triangulation of its corners whose longest edge is shortest. For k
 * corners, dynamic programming finds that in k^3 / 6 steps. It works on 32-bit keys, which
 * vectorise: first the lengths in single precision, and then, if several edges could be the one,
 * their places in the exact order. */
#include "homology/polygon.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/simd.h"
#include "homology/incremental.h"
#include "homology/sweep_h1.h"

void tt_allocate_polygon_tables(size_t most_corners, tt_arena *arena, tt_polygon_solver *solver) {
    const size_t k = tt_min(most_corners, TT_SMALL_POLYGON);
    solver->table = TT_NEW(arena, int32_t, 2 * k * k);
    solver->ties = TT_NEW(arena, tt_edge, k * k / 2);
}

/* `keys` has that of each chord (i, j) with i < j. Entry (i, j) of `costs`, and its mirror image,
 * become the least greatest key in a triangulation of the corners from i to j. */
TT_CLONED static int32_t least_greatest_key(const int32_t *keys, size_t k, int32_t *costs) {
    for (size_t j = 1; j < k; j++)
        for (size_t i = j; i-- > 0;) {
            const int32_t *from = costs + i * k, *to = costs + j * k;
            int32_t least = i + 1 < j ? INT32_MAX : 0;
            for (size_t m = i + 1; m < j; m++) {
                const int32_t greater = from[m] > to[m] ? from[m] : to[m];
                least = greater < least ? greater : least;
            }
            costs[i * k + j] = costs[j * k + i] = keys[i * k + j] > least ? keys[i * k + j] : least;
        }
    return costs[k - 1];
}

static tt_segment chord_of(const tt_plane *plane, tt_polygon polygon, size_t i, size_t j) {
    return tt_segment_between(plane, polygon.corners[i], polygon.corners[j]);
}

/* The bits of a float that is not negative have the same order as it does. */
static void key_by_length(const tt_plane *plane, tt_polygon polygon, int32_t *keys) {
    const size_t k = polygon.count;
    double longest = 0;
    for (size_t i = 1; i < k; i++)
        longest = fmax(longest, chord_of(plane, polygon, 0, i).square);
    for (size_t i = 0; i < k; i++)
        for (size_t j = i + 1; j < k; j++) {
            const float square = (float)(chord_of(plane, polygon, i, j).square / longest);
            memcpy(&keys[i * k + j], &square, sizeof square);
        }
}

/* Lengths that tie may be rounded to neighbouring floats. */
static bool is_near(int32_t key, int32_t other) {
    return key >= other - 1 && key <= other + 1;
}

static size_t list_near(const tt_polygon_solver *solver, tt_polygon polygon, int32_t key) {
    const size_t k = polygon.count;
    size_t count = 0;
    for (size_t i = 0; i < k; i++)
        for (size_t j = i + 1; j < k; j++)
            if (is_near(solver->table[i * k + j], key)) {
                const tt_segment chord = chord_of(solver->plane, polygon, i, j);
                solver->ties[count++] = (tt_edge){sqrt(chord.square), chord.high, chord.low};
            }
    return count;
}

static tt_segment tie_at(const tt_polygon_solver *solver, size_t place) {
    return tt_segment_between(solver->plane, solver->ties[place].high, solver->ties[place].low);
}

/* The chords near `key` get their places among the ties, and the others keys beyond those. */
static void key_by_place(const tt_polygon_solver *solver, tt_polygon polygon, int32_t key) {
    const size_t k = polygon.count;
    for (size_t i = 0; i < k; i++)
        for (size_t j = i + 1; j < k; j++) {
            int32_t *entry = &solver->table[i * k + j], place = 0;
            if (!is_near(*entry, key)) {
                *entry = *entry < key ? 0 : INT32_MAX;
                continue;
            }
            const tt_segment chord = chord_of(solver->plane, polygon, i, j);
            while (!tt_is_same_segment(tie_at(solver, (size_t)place), chord))
                place++;
            *entry = place;
        }
}

static topotip_status fill_small(const tt_polygon_solver *solver, tt_polygon polygon,
                                 tt_segment *death) {
    const size_t k = polygon.count;
    int32_t *keys = solver->table, *costs = keys + k * k, place = 0;
    key_by_length(solver->plane, polygon, keys);
    const int32_t key = least_greatest_key(keys, k, costs);
    const size_t count = list_near(solver, polygon, key);
    if (count > 1) {
        TT_TRY(tt_order_edges(solver->ties, count, NULL));
        for (size_t i = 1; i < count; i++)
            if (tt_enters_before(solver->plane, tie_at(solver, i), tie_at(solver, i - 1)))
                solver->plane->in_doubt = true;
        key_by_place(solver, polygon, key);
        place = least_greatest_key(keys, k, costs);
    }
    *death = tie_at(solver, (size_t)place);
    return TOPOTIP_OK;
}

/* Whether the edge's middle is inside, by the number of sides that a ray from it crosses. */
static bool lies_within(const tt_plane *plane, tt_polygon polygon, tt_segment edge) {
    const double *high = tt_place_of(plane, edge.high), *low = tt_place_of(plane, edge.low);
    const double x = (high[0] - low[0]) / 2, y = (high[1] - low[1]) / 2;
    bool inside = false;
    for (size_t i = 0; i < polygon.count; i++) {
        const double *a = tt_place_of(plane, polygon.corners[i]),
                     *b = tt_place_of(plane, polygon.corners[(i + 1) % polygon.count]);
        const double ax = a[0] - low[0] - x, ay = a[1] - low[1] - y, bx = b[0] - low[0] - x,
                     by = b[1] - low[1] - y;
        if ((ay > 0) != (by > 0) && (ax * by > ay * bx) == (by > 0))
            inside = !inside;
    }
    return inside;
}

/* The distinct corners, ascending, so that their edges keep their order. */
static tt_matrix gather_corners(const tt_plane *plane, tt_polygon polygon, size_t *rows,
                                tt_arena *arena) {
    for (size_t i = 0; i < polygon.count; i++)
        rows[i] = polygon.corners[i];
    qsort(rows, polygon.count, sizeof *rows, tt_ascending_sizes);
    size_t count = 1;
    for (size_t i = 1; i < polygon.count; i++)
        if (rows[i] != rows[count - 1])
            rows[count++] = rows[i];
    const tt_matrix points = tt_new_matrix(arena, count, 2);
    if (points.values)
        tt_gather_rows(plane->mesh.points, false, rows, points);
    return points;
}

/* The corners alone can enclose other holes too, outside of the face. */
static topotip_status sweep_corners(const tt_polygon_solver *solver, tt_polygon polygon,
                                    tt_filtration *filtration, tt_list *pairs, tt_arena *arena,
                                    tt_segment *death) {
    size_t *rows = TT_NEW(arena, size_t, polygon.count);
    if (!rows)
        return TOPOTIP_NO_MEMORY;
    const tt_space corners = {.points = gather_corners(solver->plane, polygon, rows, arena)};
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    TT_TRY(
        tt_start_filtration(&corners, INFINITY, solver->room, solver->settings, arena, filtration));
    TT_TRY(tt_sweep_h1(filtration, pairs));
    for (size_t i = pairs->count; i-- > 0;) {
        const tt_edge edge = filtration->edges[((const tt_pair *)pairs->items)[i].death.edge];
        *death =
            tt_segment_between(solver->plane, (uint32_t)rows[edge.high], (uint32_t)rows[edge.low]);
        if (lies_within(solver->plane, polygon, *death))
            return TOPOTIP_OK;
    }
    solver->plane->in_doubt = true;
    return TOPOTIP_OK;
}

topotip_status tt_fill_polygon(const tt_polygon_solver *solver, tt_polygon polygon,
                               tt_segment *death) {
    if (polygon.count <= TT_SMALL_POLYGON)
        return fill_small(solver, polygon, death);
    tt_arena arena = {0};
    tt_filtration filtration = {0};
    tt_list pairs = {0};
    const topotip_status status =
        sweep_corners(solver, polygon, &filtration, &pairs, &arena, death);
    free(pairs.items);
    free(filtration.edges);
    tt_release(arena);
    return status;
}
