/* A 3-D image on a grid in space. */
#ifndef APP_FMRI_VOLUME_H
#define APP_FMRI_VOLUME_H

#include <nifti2_io.h>
#include <stdint.h>

#include "app/base/failure.h"

#define NO_VOXEL SIZE_MAX

/* A larger signal counts as missing, since sums of its square could overflow. */
#define LARGEST_SIGNAL 1e150

typedef struct volume {
    const char *name; /* for messages */
    size_t size[3];
    double *values;      /* with the first axis fastest; the mean over time */
    bool lacks_mean;     /* it varies over time, but about 0 */
    nifti_dmat44 affine; /* from voxels to millimetres */
    /* NIfTI's two ways to say that, with the codes of their spaces. Where both are 0 the image has
     * no orientation, and `affine` only centres it. */
    nifti_dmat44 qform;
    int qform_code, sform_code;
    double pixdim[3]; /* the header's sides of a voxel, in millimetres; an sform may have others */
    int unit;         /* NIfTI's code for the unit of length that the file has */
} volume;

static inline size_t count_voxels(const volume *v) {
    return v->size[0] * v->size[1] * v->size[2];
}

static inline size_t stride_of(const volume *grid, size_t axis) {
    return (axis > 0 ? grid->size[0] : 1) * (axis > 1 ? grid->size[1] : 1);
}

static inline size_t index_along(const volume *grid, size_t voxel, size_t axis) {
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): no grid has a size of 0 */
    return voxel / stride_of(grid, axis) % grid->size[axis];
}

static inline bool is_oriented(const volume *v) {
    return v->qform_code > 0 || v->sform_code > 0;
}

/* Of NIfTI's units of length. An unknown one is a millimetre. */
double millimetres_in(int unit);
/* Multiplies every length. */
void scale_volume(volume *v, double factor);

/* The length of a voxel along an axis. */
double voxel_side(const volume *v, size_t axis);
/* Of the upper left 3 x 3, which for an affine is the signed volume of a voxel. */
double determinant_of(const nifti_dmat44 *m);

/* The mean size of the finite values whose size is at least the mean. */
double tissue_level(const double *signal, size_t count);

/* Applies the map to the indices of a voxel of `v`. */
void map_voxel(const volume *v, const nifti_dmat44 *map, size_t voxel, double place[3]);

/* The voxel of `to` that is nearest to where the map takes one of `from`; NO_VOXEL if outside. */
size_t nearest_voxel(const volume *from, const nifti_dmat44 *map, size_t voxel, const volume *to);

/* The map from the voxels of one image to another's. `world` takes the second's millimetres to the
 * first's, and is NULL where they are the same. Fails where an image has no orientation, unless the
 * two have one grid. */
bool map_between(const volume *from, const volume *to, const nifti_dmat44 *world, nifti_dmat44 *map,
                 topotip_error *error);

#endif
