#include "transport/solution.h"

#include "base/error.h"

/* `masses` are those of the left side's `row`, and `heaviest` the most so far per column. */
static void read_row(const tt_solution *solution, size_t row, const double *masses,
                     double *heaviest, tt_coupling_outputs requested) {
    const size_t count = solution->problem.right->all.rows,
                 height = solution->problem.left->all.rows;
    const size_t own = tt_rows_of(solution->problem.left)[row],
                 *others = tt_rows_of(solution->problem.right);
    size_t *by_row = solution->swapped ? requested.origins : requested.images,
           *by_column = solution->swapped ? requested.images : requested.origins;
    if (requested.coupling)
        for (size_t j = 0; j < count; j++) {
            const size_t entry =
                solution->swapped ? others[j] * height + own : own * count + others[j];
            requested.coupling[entry] = masses[j];
        }
    if (by_column)
        for (size_t j = 0; j < count; j++)
            if (row == 0 || masses[j] > heaviest[j]) {
                heaviest[j] = masses[j];
                by_column[others[j]] = own;
            }
    if (by_row) {
        size_t best = 0;
        for (size_t j = 1; j < count; j++)
            if (masses[j] > masses[best])
                best = j;
        by_row[own] = others[best];
    }
}

topotip_status tt_read_coupling(const tt_solution *solution, tt_coupling_outputs requested) {
    tt_arena arena = {0};
    const tt_matrix workspace = tt_new_matrix(&arena, 2, solution->problem.right->all.rows);
    if (arena.failed)
        return TOPOTIP_NO_MEMORY;
    const bool wanted = requested.coupling || requested.images || requested.origins;
    for (size_t row = 0; wanted && row < solution->problem.left->all.rows; row++) {
        if (!solution->exact.values)
            tt_coupling_row(&solution->problem.points, row, workspace.values);
        read_row(solution, row,
                 solution->exact.values ? tt_row(solution->exact, row) : workspace.values,
                 tt_row(workspace, 1), requested);
    }
    tt_release(arena);
    return requested.pairs ? tt_round_coupling(solution, requested.pairs) : TOPOTIP_OK;
}
