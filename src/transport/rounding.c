/* From a coupling to pairs of points. An exact assignment costs the cube of their number, so large
 * clouds are first halved recursively, along the coupling, and paired within the parts. */
#include <stdlib.h>

#include "base/error.h"
#include "base/work.h"
#include "cloud/kd_tree.h"
#include "transport/assignment.h"
#include "transport/solution.h"

/* Up to MAX_EXACT points are assigned at once, and more in parts of at most LARGEST_PART. */
enum { MAX_EXACT = 1024, LARGEST_PART = 256 };

static double mass_at(const tt_solution *solution, size_t row, size_t column) {
    return solution->exact.values ? tt_row(solution->exact, row)[column]
                                  : tt_point_mass(&solution->problem.points, row, column);
}

static void write_pair(const tt_solution *solution, size_t row, size_t column, size_t *pairs) {
    const tt_features *left = solution->problem.left, *right = solution->problem.right;
    const size_t on_left = tt_rows_of(left)[row], on_right = tt_rows_of(right)[column];
    const size_t reference = solution->swapped ? on_right : on_left;
    const size_t target = solution->swapped ? on_left : on_right;
    const bool target_is_larger =
        solution->swapped ? left->all.rows > right->all.rows : right->all.rows > left->all.rows;
    size_t *pair = pairs + 2 * (target_is_larger ? target : reference);
    pair[0] = reference;
    pair[1] = target;
}

/* Assigns the larger cloud's points to slots. Each point of the smaller cloud has large / small
 * slots that must be filled, and one that may be. A penalty above any mass leaves the optional ones
 * for last. */
static topotip_status round_exactly(const tt_solution *solution, tt_arena *arena, size_t *pairs) {
    const size_t rows = solution->problem.left->all.rows,
                 columns = solution->problem.right->all.rows;
    const bool transposed = columns > rows || (columns == rows && solution->swapped);
    const size_t large = tt_max(rows, columns), small = tt_min(rows, columns),
                 required = large / small * small;
    const tt_matrix gains = tt_new_matrix(arena, large, tt_round_up(large, small));
    size_t *slots = TT_NEW(arena, size_t, large);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    for (size_t i = 0; i < large; i++)
        for (size_t slot = 0; slot < gains.columns; slot++) {
            const size_t other = slot % small;
            const double mass =
                transposed ? mass_at(solution, other, i) : mass_at(solution, i, other);
            const double penalty = slot < required ? 0 : 2 / (double)large;
            tt_row(gains, i)[slot] = mass - penalty;
        }
    TT_TRY(tt_assign(gains, solution->problem.settings->cancel, slots));
    for (size_t i = 0; i < large; i++)
        write_pair(solution, transposed ? slots[i] % small : i, transposed ? i : slots[i] % small,
                   pairs);
    return TOPOTIP_OK;
}

/* The mean feature of the columns that a row is coupled to. */
static double image_of(const tt_solution *solution, size_t row, size_t feature) {
    return tt_row(solution->problem.points.gibbs.projection, row)[feature] /
           solution->problem.left->masses[row];
}

/* Sorts both sides by the feature in which the rows' images vary most. */
static void sort_along_coupling(const tt_solution *solution, tt_keyed_point *rows,
                                tt_keyed_point *columns, size_t count) {
    const tt_features *right = solution->problem.right;
    size_t widest = 0;
    double most = 0;
    for (size_t k = 0; k <= right->rank; k++) {
        double sum = 0, squares = 0;
        for (size_t i = 0; i < count; i++) {
            sum += image_of(solution, rows[i].row, k);
            squares += tt_square(image_of(solution, rows[i].row, k));
        }
        const double scatter = squares - sum * sum / (double)count;
        if (scatter > most) {
            most = scatter;
            widest = k;
        }
    }
    for (size_t i = 0; i < count; i++) {
        rows[i].key = image_of(solution, rows[i].row, widest);
        columns[i].key = tt_row(right->all, columns[i].row)[widest];
    }
    qsort(rows, count, sizeof *rows, tt_by_key);
    qsort(columns, count, sizeof *columns, tt_by_key);
}

/* The smaller cloud's points are listed more than once. */
static topotip_status round_in_parts(const tt_solution *solution, size_t count, tt_arena *arena,
                                     size_t *pairs) {
    tt_keyed_point *rows = TT_NEW(arena, tt_keyed_point, count),
                   *columns = TT_NEW(arena, tt_keyed_point, count);
    double *gains = TT_NEW(arena, double, (size_t)LARGEST_PART *LARGEST_PART);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    for (size_t i = 0; i < count; i++) {
        rows[i].row = i * solution->problem.left->all.rows / count;
        columns[i].row = i * solution->problem.right->all.rows / count;
    }
    tt_node stack[TT_MAX_TREE_DEPTH] = {{.end = count}};
    size_t depth = 1, taken[LARGEST_PART];
    while (depth > 0) {
        TT_TRY(tt_check_cancel(solution->problem.settings->cancel));
        depth--;
        const size_t start = stack[depth].start, size = stack[depth].end - start;
        if (size > LARGEST_PART) {
            sort_along_coupling(solution, rows + start, columns + start, size);
            stack[depth++] = (tt_node){.start = start, .end = start + size / 2};
            stack[depth++] = (tt_node){.start = start + size / 2, .end = start + size};
            continue;
        }
        for (size_t i = 0; i < size * size; i++)
            gains[i] = mass_at(solution, rows[start + i / size].row, columns[start + i % size].row);
        TT_TRY(tt_assign(tt_view(gains, size, size), NULL, taken));
        for (size_t i = 0; i < size; i++)
            write_pair(solution, rows[start + i].row, columns[start + taken[i]].row, pairs);
    }
    return TOPOTIP_OK;
}

topotip_status tt_round_coupling(const tt_solution *solution, size_t *pairs) {
    const size_t count =
        tt_max(solution->problem.left->all.rows, solution->problem.right->all.rows);
    tt_arena arena = {0};
    const topotip_status status = count <= MAX_EXACT || solution->exact.values
                                      ? round_exactly(solution, &arena, pairs)
                                      : round_in_parts(solution, count, &arena, pairs);
    tt_release(arena);
    return status;
}
