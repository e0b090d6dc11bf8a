#include "transport/solution.h"

#include "base/error.h"

/* `masses` are those of the left side's `row`, and `heaviest` the most so far per column. */
static void read_row(const tt_solution *s, size_t row, const double *masses, double *heaviest,
                     tt_readings readings) {
    const size_t count = s->problem.right->all.rows, height = s->problem.left->all.rows;
    const size_t own = tt_rows_of(s->problem.left)[row], *others = tt_rows_of(s->problem.right);
    size_t *by_row = s->swapped ? readings.origins : readings.images,
           *by_column = s->swapped ? readings.images : readings.origins;
    for (size_t j = 0; readings.coupling && j < count; j++)
        readings.coupling[s->swapped ? others[j] * height + own : own * count + others[j]] =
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

topotip_status tt_read_coupling(const tt_solution *s, tt_readings readings) {
    tt_arena arena = {0};
    const tt_matrix spare = tt_new_matrix(&arena, 2, s->problem.right->all.rows);
    if (arena.failed)
        return TOPOTIP_NO_MEMORY;
    const bool wanted = readings.coupling || readings.images || readings.origins;
    for (size_t row = 0; wanted && row < s->problem.left->all.rows; row++) {
        if (!s->exact.values)
            tt_coupling_row(&s->problem.points, row, spare.values);
        read_row(s, row, s->exact.values ? tt_row(s->exact, row) : spare.values, tt_row(spare, 1),
                 readings);
    }
    tt_release(arena);
    return readings.pairs ? tt_round_coupling(s, readings.pairs) : TOPOTIP_OK;
}
