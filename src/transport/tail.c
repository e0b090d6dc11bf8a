#include "transport/tail.h"

#include "base/error.h"
#include "base/work.h"

/* Rows of the coupling that are multiplied at once. */
enum { STRIP_ROWS = 96 };

/* coupling^T x the left side's modes. */
static topotip_status carry_left_modes(const tt_problem *problem, tt_arena *arena,
                                       tt_matrix carried) {
    const tt_matrix modes = tt_modes(problem->left, problem->left->all);
    const tt_matrix strip = tt_new_matrix(arena, STRIP_ROWS, carried.rows);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    for (size_t first = 0; first < modes.rows; first += STRIP_ROWS) {
        TT_TRY(tt_check_cancel(problem->settings->cancel));
        const size_t count = tt_min(STRIP_ROWS, modes.rows - first);
        for (size_t i = 0; i < count; i++)
            tt_coupling_row(&problem->points, first + i, tt_row(strip, i));
        tt_add_product(tt_transposed(tt_rows(strip, 0, count)), tt_rows(modes, first, count),
                       carried);
    }
    return TOPOTIP_OK;
}

/* `carried` are the other side's modes, which the coupling has brought to this one. Writes the
 * signed sum of p^T (kernel - kept modes) p over its columns p. */
static topotip_status measure_tail(const tt_features *side, const tt_features *other,
                                   tt_matrix carried, const topotip_settings *settings,
                                   tt_arena *arena, double *shared) {
    const tt_matrix images = tt_new_matrix(arena, carried.rows, carried.columns),
                    correlations = tt_new_matrix(arena, side->rank, other->rank);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    TT_TRY(tt_centred_product(&side->kernel, carried, settings, images, NULL));
    tt_product(1, tt_transposed(tt_modes(side, side->all)), carried, correlations);
    *shared = 0;
    for (size_t i = 0; i < carried.rows; i++)
        for (size_t b = 0; b < other->rank; b++)
            *shared +=
                copysign(1, other->eigenvalues[b]) * tt_row(carried, i)[b] * tt_row(images, i)[b];
    for (size_t a = 0; a < side->rank; a++)
        for (size_t b = 0; b < other->rank; b++)
            *shared -= copysign(tt_square(tt_row(correlations, a)[b]),
                                side->eigenvalues[a] * other->eigenvalues[b]);
    return TOPOTIP_OK;
}

static topotip_status add_tails(tt_problem *problem, tt_arena *arena) {
    const tt_features *left = problem->left, *right = problem->right;
    double on_left = 0, on_right = 0;
    if (left->has_tail && right->rank > 0)
        TT_TRY(measure_tail(left, right, tt_modes(right, problem->points.gibbs.projection),
                            problem->settings, arena, &on_left));
    if (right->has_tail && left->rank > 0) {
        const tt_matrix carried = tt_new_matrix(arena, right->all.rows, left->rank);
        TT_TRY(carry_left_modes(problem, arena, carried));
        TT_TRY(measure_tail(right, left, carried, problem->settings, arena, &on_right));
    }
    problem->geom = fmax(problem->geom - 2 * (on_left + on_right), 0);
    return TOPOTIP_OK;
}

topotip_status tt_add_tails(tt_problem *problem) {
    tt_arena arena = {0};
    const topotip_status status = add_tails(problem, &arena);
    tt_release(arena);
    return status;
}
