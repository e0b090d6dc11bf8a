/* From a coupling to pairs of points. The best pairs cost the cube of their number, so large clouds
 * are first halved again and again, along the coupling, and paired within the parts. */
#include <stdlib.h>

#include "base/error.h"
#include "base/work.h"
#include "cloud/neighbours.h"
#include "transport/assignment.h"
#include "transport/solution.h"

enum { MAX_EXACT = 1024, LARGEST_PART = 256 };

static double mass_at(const tt_solution *solution, size_t row, size_t column) {
    return solution->exact.values ? tt_row(solution->exact, row)[column]
                                  : tt_point_mass(&solution->problem.points, row, column);
}

static void write_pair(const tt_solution *solution, size_t row, size_t column, size_t *pairs) {
    const tt_features *left = solution->problem.left, *right = solution->problem.right;
    size_t pair[2];
    pair[solution->swapped] = tt_rows_of(left)[row];
    pair[!solution->swapped] = tt_rows_of(right)[column];
    const bool target_is_larger =
        solution->swapped ? left->all.rows > right->all.rows : right->all.rows > left->all.rows;
    for (size_t side = 0; side < 2; side++)
        pairs[2 * pair[target_is_larger] + side] = pair[side];
}

/* Each point of the smaller cloud has large / small seats that must be taken, and one more that may
 * be. A penalty above any mass keeps the second kind for last. */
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
        for (size_t slot = 0; slot < gains.columns; slot++)
            tt_row(gains, i)[slot] = (transposed ? mass_at(solution, slot % small, i)
                                                 : mass_at(solution, i, slot % small)) -
                                     (slot < required ? 0 : 2 / (double)large);
    TT_TRY(tt_assign(gains, slots));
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
        widest = squares - sum * sum / (double)count > most ? k : widest;
        most = fmax(squares - sum * sum / (double)count, most);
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
    for (size_t depth = 1, taken[LARGEST_PART]; depth > 0;) {
        TT_TRY(tt_check_cancel(solution->problem.settings->cancel));
        depth--;
        const size_t start = stack[depth].start, size = stack[depth].end - start;
        if (size > LARGEST_PART) {
            sort_along_coupling(solution, rows + start, columns + start, size);
            stack[depth++].end = start + size / 2;
            stack[depth++] = (tt_node){.start = start + size / 2, .end = start + size};
            continue;
        }
        for (size_t i = 0; i < size * size; i++)
            gains[i] = mass_at(solution, rows[start + i / size].row, columns[start + i % size].row);
        TT_TRY(tt_assign(tt_view(gains, size, size), taken));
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
