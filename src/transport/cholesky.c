#include "transport/cholesky.h"

#include "base/error.h"
#include "base/simd.h"
#include "base/work.h"

static size_t outermost_point(tt_matrix points, double *centre) {
    for (size_t i = 0; i < points.rows; i++)
        for (size_t k = 0; k < points.columns; k++)
            centre[k] += tt_row(points, i)[k] / (double)points.rows;
    size_t outermost = 0;
    for (size_t i = 1; i < points.rows; i++)
        if (tt_squared_distance(tt_row(points, i), centre, points.columns) >
            tt_squared_distance(tt_row(points, outermost), centre, points.columns))
            outermost = i;
    return outermost;
}

/* Fills the last of `factors` from the kernel's column at `pivot`. */
TT_CLONED static void fill_factor(tt_matrix points, size_t pivot, tt_matrix factors) {
    double *restrict factor = tt_row(factors, factors.rows - 1);
    for (size_t i = 0; i < points.rows; i++)
        factor[i] =
            exp(-tt_squared_distance(tt_row(points, i), tt_row(points, pivot), points.columns));
    for (size_t k = 0; k + 1 < factors.rows; k++) {
        const double *earlier = tt_row(factors, k), weight = earlier[pivot];
        if (weight == 0)
            continue;
        for (size_t i = 0; i < points.rows; i++)
            factor[i] -= weight * earlier[i];
    }
    const double norm = 1 / sqrt(factor[pivot]);
    /* Tiny values are flushed to 0, since their products would be subnormal, and so slow. */
    for (size_t i = 0; i < points.rows; i++)
        factor[i] = fabs(factor[i]) > 1e-30 ? factor[i] * norm : 0;
}

/* In two dimensions or more, the residual's logarithm falls at best as the root of the rank. */
static bool is_hopeless(double residual, size_t count, tt_cholesky_limits limits) {
    return count >= limits.gives_up_from &&
           log(residual) * sqrt((double)limits.most / (double)count) > log(TT_RESIDUAL_TOLERANCE);
}

/* The pivot is the point with the largest residual, which is 1 less the sum of its squared factors
 * (`captured`). */
static topotip_status take_factors(tt_matrix points, const double *masses,
                                   tt_cholesky_limits limits, tt_arena *scratch,
                                   tt_cholesky *cholesky) {
    const size_t n = points.rows;
    double *captured = TT_NEW(scratch, double, n);
    double *centre = TT_NEW(scratch, double, points.columns);
    if (scratch->failed)
        return TOPOTIP_NO_MEMORY;
    size_t pivot = outermost_point(points, centre);
    tt_list factors = {0};
    while (!cholesky->complete && factors.count < limits.most) {
        TT_TRY(tt_check_cancel(limits.cancel));
        if (factors.count < TT_ANCHORS)
            cholesky->pivots[factors.count] = pivot;
        const double *factor = tt_append(&factors, n * sizeof(double));
        if (!factor)
            return TOPOTIP_NO_MEMORY;
        cholesky->factors = tt_view(factors.items, factors.count, n);
        fill_factor(points, pivot, cholesky->factors);
        pivot = 0;
        for (size_t i = 0; i < n; i++) {
            captured[i] += tt_square(factor[i]);
            if (captured[i] < captured[pivot])
                pivot = i;
        }
        const double residual = 1 - tt_dot(captured, masses, n);
        cholesky->complete = !(residual > TT_RESIDUAL_TOLERANCE) || factors.count == n;
        if (is_hopeless(residual, factors.count, limits))
            break;
    }
    return TOPOTIP_OK;
}

topotip_status tt_run_cholesky(tt_matrix points, const double *masses, tt_cholesky_limits limits,
                               tt_cholesky *cholesky) {
    *cholesky = (tt_cholesky){0};
    tt_arena scratch = {0};
    const topotip_status status = take_factors(points, masses, limits, &scratch, cholesky);
    tt_release(scratch);
    return status;
}
