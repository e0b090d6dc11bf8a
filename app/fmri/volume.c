#include "app/fmri/volume.h"

#include <math.h>

double millimetres_in(int unit) {
    if (unit == NIFTI_UNITS_METER)
        return 1e3;
    return unit == NIFTI_UNITS_MICRON ? 1e-3 : 1;
}

void scale_volume(volume *v, double factor) {
    for (size_t k = 0; k < 3; k++) {
        v->pixdim[k] *= factor;
        for (size_t column = 0; column < 4; column++) {
            v->affine.m[k][column] *= factor;
            v->qform.m[k][column] *= factor;
        }
    }
}

double voxel_side(const volume *v, size_t axis) {
    return hypot(hypot(v->affine.m[0][axis], v->affine.m[1][axis]), v->affine.m[2][axis]);
}

double determinant_of(const nifti_dmat44 *m) {
    double sum = 0;
    for (size_t k = 0; k < 3; k++)
        sum += m->m[0][k] * (m->m[1][(k + 1) % 3] * m->m[2][(k + 2) % 3] -
                             m->m[1][(k + 2) % 3] * m->m[2][(k + 1) % 3]);
    return sum;
}

static double mean_above(const double *signal, size_t count, double level) {
    double sum = 0, taken = 0;
    for (size_t i = 0; i < count; i++)
        if (fabs(signal[i]) < LARGEST_SIGNAL && fabs(signal[i]) >= level) {
            sum += fabs(signal[i]);
            taken++;
        }
    return sum / fmax(taken, 1);
}

double tissue_level(const double *signal, size_t count) {
    const double mean = mean_above(signal, count, 0);
    return fmax(mean_above(signal, count, mean), mean); /* rounding can put a mean above all */
}

void map_voxel(const volume *v, const nifti_dmat44 *map, size_t voxel, double place[3]) {
    const size_t indices[] = {voxel % v->size[0], voxel / v->size[0] % v->size[1],
                              voxel / v->size[0] / v->size[1]};
    for (size_t k = 0; k < 3; k++) {
        place[k] = map->m[k][3];
        for (size_t axis = 0; axis < 3; axis++)
            place[k] += map->m[k][axis] * (double)indices[axis];
    }
}

size_t nearest_voxel(const volume *from, const nifti_dmat44 *map, size_t voxel, const volume *to) {
    double place[3];
    map_voxel(from, map, voxel, place);
    size_t nearest = 0;
    for (size_t k = 3; k-- > 0;) {
        const double index = floor(place[k] + 0.5 + 1e-6); /* rounding must not decide a half */
        if (!(index >= 0 && index < (double)to->size[k]))
            return NO_VOXEL;
        nearest = nearest * to->size[k] + (size_t)index;
    }
    return nearest;
}

static bool have_one_grid(const volume *a, const volume *b) {
    for (size_t k = 0; k < 3; k++)
        if (a->size[k] != b->size[k] || fabs(voxel_side(a, k) / voxel_side(b, k) - 1) > 1e-3)
            return false;
    return true;
}

bool map_between(const volume *from, const volume *to, const nifti_dmat44 *world, nifti_dmat44 *map,
                 topotip_error *error) {
    if (is_oriented(from) && is_oriented(to)) {
        const nifti_dmat44 to_world = world ? nifti_dmat44_mul(*world, to->affine) : to->affine;
        *map = nifti_dmat44_mul(nifti_dmat44_inverse(to_world), from->affine);
        return true;
    }
    *map = (nifti_dmat44){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
    if (!world && have_one_grid(from, to))
        return true;
    const volume *unoriented = is_oriented(from) ? to : from;
    const volume *other = is_oriented(from) ? from : to;
    return BAD_INPUT(
        error,
        "%s has no orientation (its qform and sform codes are 0), so it can only be used "
        "on its own grid, and %s %s. Set its sform, or resample one onto the other",
        unoriented->name, other->name, world ? "comes with a transform" : "is on another");
}
