#include "geodesic/rigid.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"
#include "base/work.h"

/* With the decomposition moving^T fixed = U S V^T, the motion is U V^T. */
topotip_status tt_procrustes(tt_matrix moving, tt_matrix fixed, tt_matrix motion) {
    const size_t d = motion.rows;
    tt_arena arena = {0};
    const tt_matrix left = tt_new_matrix(&arena, d, d), right = tt_new_matrix(&arena, d, d);
    double *singular = TT_NEW(&arena, double, d);
    tt_product(1, tt_transposed(moving), fixed, motion);
    const topotip_status status =
        arena.failed ? TOPOTIP_NO_MEMORY : tt_svd(motion, left, singular, right);
    if (status == TOPOTIP_OK)
        tt_product(1, left, right, motion);
    tt_release(arena);
    return status;
}

static void givens_rotate(tt_matrix points, size_t a, size_t b, double angle) {
    const double cosine = cos(angle), sine = sin(angle);
    for (size_t i = 0; i < points.rows; i++) {
        double *point = tt_row(points, i);
        const double along = point[a], across = point[b];
        point[a] = cosine * along - sine * across;
        point[b] = sine * along + cosine * across;
    }
}

/* Givens rotations reduce the matrix to a diagonal one, whose last entry is its determinant. */
bool tt_plane_angles(tt_matrix motion, double *angles) {
    const size_t d = motion.rows;
    for (size_t a = 0; a < d; a++)
        for (size_t b = a + 1; b < d; b++) {
            angles[a * d + b] = atan2(tt_row(motion, a)[b], tt_row(motion, a)[a]);
            givens_rotate(motion, a, b, -angles[a * d + b]);
        }
    return tt_row(motion, d - 1)[d - 1] > 0;
}

void tt_rotate(tt_matrix points, const double *angles, double share) {
    const size_t d = points.columns;
    for (size_t a = d; a-- > 0;)
        for (size_t b = d - 1; b > a; b--)
            givens_rotate(points, a, b, share * angles[a * d + b]);
}

static void reflect(double *point, const double *normal, size_t dimension) {
    const double height = tt_dot(point, normal, dimension);
    for (size_t k = 0; k < dimension; k++)
        point[k] -= 2 * height * normal[k];
}

/* The summed squared distance from each mirrored point to the shape. Stops early if cancelled. */
static double asymmetry(tt_matrix shape, const double *normal, const volatile int *cancel,
                        double *image) {
    double sum = 0;
    for (size_t i = 0; i < shape.rows && !topotip_is_cancelled(cancel); i++) {
        memcpy(image, tt_row(shape, i), shape.columns * sizeof *image);
        reflect(image, normal, shape.columns);
        double nearest = INFINITY;
        for (size_t j = 0; j < shape.rows; j++) {
            const double distance = tt_squared_distance(image, tt_row(shape, j), shape.columns);
            nearest = distance < nearest ? distance : nearest;
        }
        sum += nearest;
    }
    return sum;
}

static topotip_status mirror(tt_matrix shape, const volatile int *cancel, tt_matrix motion,
                             tt_arena *scratch) {
    const size_t d = shape.columns;
    const tt_matrix axes = tt_new_matrix(scratch, d, d);
    double *variances = TT_NEW(scratch, double, d), *image = TT_NEW(scratch, double, d);
    if (scratch->failed)
        return TOPOTIP_NO_MEMORY;
    tt_product(1, tt_transposed(shape), shape, axes);
    TT_TRY(tt_eigen(axes, true, variances));
    size_t best_axis = 0;
    double least = INFINITY;
    /* Each trial costs rows^2, so only the three thinnest axes are tried. */
    for (size_t k = 0; k < tt_min(d, 3); k++) {
        const double change = asymmetry(shape, tt_row(axes, k), cancel, image);
        TT_TRY(tt_check_cancel(cancel));
        if (change < least) {
            least = change;
            best_axis = k;
        }
    }
    for (size_t k = 0; k < d; k++)
        reflect(tt_row(motion, k), tt_row(axes, best_axis), d);
    return TOPOTIP_OK;
}

topotip_status tt_append_best_reflection(tt_matrix shape, const volatile int *cancel,
                                         tt_matrix motion) {
    tt_arena scratch = {0};
    const topotip_status status = mirror(shape, cancel, motion, &scratch);
    tt_release(scratch);
    return status;
}
