#include "transport/solution.h"

#include "base/error.h"

/* `masses` are those of the left side's `row`, and `heaviest` the most so far per column. */
static void read_row(const tt_solution *solution, size_t row, const double *masses,
                     double *heaviest, tt_coupling_outputs wanted_outputs) {
    const size_t count = solution->problem.right->all.rows,
                 height = solution->problem.left->all.rows;
    const size_t own = tt_rows_of(solution->problem.left)[row],
                 *others = tt_rows_of(solution->problem.right);
    size_t *by_row = solution->swapped ? wanted_outputs.origins : wanted_outputs.images,
           *by_column = solution->swapped ? wanted_outputs.images : wanted_outputs.origins;
    for (size_t j = 0; wanted_outputs.coupling && j < count; j++)
        wanted_outputs
            .coupling[solution->swapped ? others[j] * height + own : own * count + others[j]] =
            masses[j];
    for (size_t j = 0; by_column && j < count; j++)
        if (row == 0 || masses[j] > heaviest[j]) {
            heaviest[j] = masses[j];
            by_column[others[j]] = own;
        }
    double most = -1;
    for (size_t j = 0; by_row && j < count; j++)
        if (masses[j] > most) {
            most = masses[j];
            by_row[own] = others[j];
        }
}

topotip_status tt_read_coupling(const tt_solution *solution, tt_coupling_outputs wanted_outputs) {
    tt_arena arena = {0};
    const tt_matrix workspace = tt_new_matrix(&arena, 2, solution->problem.right->all.rows);
    if (arena.failed)
        return TOPOTIP_NO_MEMORY;
    const bool wanted = wanted_outputs.coupling || wanted_outputs.images || wanted_outputs.origins;
    for (size_t row = 0; wanted && row < solution->problem.left->all.rows; row++) {
        if (!solution->exact.values)
            tt_coupling_row(&solution->problem.points, row, workspace.values);
        read_row(solution, row,
                 solution->exact.values ? tt_row(solution->exact, row) : workspace.values,
                 tt_row(workspace, 1), wanted_outputs);
    }
    tt_release(arena);
    return wanted_outputs.pairs ? tt_round_coupling(solution, wanted_outputs.pairs) : TOPOTIP_OK;
}
