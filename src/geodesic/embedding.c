/* A frame on a geodesic. The interpolated squared distances are those between the rows of
 * [sqrt(1 - tau) X, sqrt(tau) X'], so classical scaling is a principal component analysis of that
 * thin matrix. */
#include "geodesic/geodesic.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"
#include "geodesic/rigid.h"

/* product = points axes^T, by the same arithmetic for every row. BLAS makes no such promise, and
 * repeated points have to stay repeated. */
static void project_rows(tt_matrix points, tt_matrix axes, tt_matrix product) {
    for (size_t i = 0; i < points.rows; i++)
        for (size_t k = 0; k < tt_min(axes.rows, product.columns); k++)
            tt_row(product, i)[k] = tt_dot(tt_row(points, i), tt_row(axes, k), points.columns);
}

/* Fills `scores`, which starts as zeros, with the leading principal components. */
static topotip_status embed(const tt_geodesic *path, double tau, tt_matrix scores,
                            double *dropped_variance, tt_arena *scratch) {
    const size_t n = path->start.rows, d = path->start.columns, components = tt_min(n, 2 * d);
    const tt_matrix lifted = tt_new_matrix(scratch, n, 2 * d),
                    workspace = tt_new_matrix(scratch, n, 2 * d);
    const tt_matrix left = tt_new_matrix(scratch, n, components);
    const tt_matrix axes = tt_new_matrix(scratch, components, 2 * d);
    double *singular = TT_NEW(scratch, double, components);
    if (scratch->failed)
        return TOPOTIP_NO_MEMORY;
    for (size_t i = 0; i < n; i++)
        for (size_t k = 0; k < d; k++) {
            tt_row(lifted, i)[k] = sqrt(1 - tau) * tt_row(path->start, i)[k];
            tt_row(lifted, i)[d + k] = sqrt(tau) * tt_row(path->end, i)[k];
        }
    memcpy(workspace.values, lifted.values, n * 2 * d * sizeof(double));
    TT_TRY(tt_svd(workspace, left, singular, axes));
    project_rows(lifted, axes, scores);
    const size_t kept = tt_min(components, scores.columns);
    const double dropped = tt_dot(singular + kept, singular + kept, components - kept);
    *dropped_variance = dropped > 0 ? dropped / tt_dot(singular, singular, components) : 0;
    return TOPOTIP_OK;
}

/* Aligns the first d scores with the blend of the two ends (geodesic.h), and restores centre and
 * units. */
static topotip_status place(const tt_geodesic *path, double tau, tt_matrix scores, tt_matrix frame,
                            tt_arena *scratch) {
    const size_t n = path->start.rows, d = path->start.columns;
    const tt_matrix blend = tt_new_matrix(scratch, n, d), motion = tt_new_matrix(scratch, d, d);
    if (scratch->failed)
        return TOPOTIP_NO_MEMORY;
    for (size_t i = 0; i < n * d; i++)
        blend.values[i] = (1 - tau) * path->start.values[i] + tau * path->end.values[i];
    tt_rotate(blend, path->angles, tau);
    TT_TRY(tt_procrustes(blend, tt_columns(scores, 0, d), motion));
    memcpy(frame.values, scores.values, n * frame.columns * sizeof(double));
    project_rows(tt_columns(scores, 0, d), motion, frame);
    for (size_t k = 0; k < frame.columns; k++) {
        const double centre =
            k < d ? (1 - tau) * path->start_centre[k] + tau * path->end_centre[k] : 0;
        for (size_t i = 0; i < n; i++)
            tt_row(frame, i)[k] = path->scale * tt_row(frame, i)[k] + centre;
    }
    return TOPOTIP_OK;
}

static topotip_status interpolate_points(const tt_geodesic *path, double tau, tt_matrix frame,
                                         double *dropped_variance, tt_arena *scratch) {
    const tt_matrix scores = tt_new_matrix(scratch, frame.rows, frame.columns);
    TT_TRY(embed(path, tau, scores, dropped_variance, scratch));
    return place(path, tau, scores, frame, scratch);
}

topotip_status topotip_geodesic_frame(const topotip_geodesic *geodesic, double tau,
                                      double *coordinates, double *dropped_variance,
                                      topotip_error *error) {
    if (!(tau >= 0 && tau <= 1))
        return TT_FAIL(error, TOPOTIP_BAD_SETTING, "tau is %g, but must be between 0 and 1", tau);
    const tt_geodesic *path = (const tt_geodesic *)geodesic;
    tt_arena scratch = {0};
    const tt_matrix frame = tt_view(coordinates, geodesic->count, geodesic->dimension);
    const topotip_status status =
        path->is_distances ? tt_interpolate_distances(path, tau, frame, dropped_variance, &scratch)
                           : interpolate_points(path, tau, frame, dropped_variance, &scratch);
    tt_release(scratch);
    return tt_explain(status, error);
}
