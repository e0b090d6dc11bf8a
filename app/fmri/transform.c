#include "app/fmri/transform.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/read/formats/atoms.h"

/* Lines without numbers are passed over. Leaves the matrix as zeros unless the rest are four of
 * four. */
static bool read_matrix(const char *path, nifti_dmat44 *matrix, topotip_error *error) {
    byte_source source;
    text_stream text = {.source = &source};
    nifti_dmat44 read = {{{0}}};
    size_t rows = 0;
    char *line = NULL;
    bool ok = open_bytes(path, &source, error) && read_line(&text, &line, error);
    while (ok && line) {
        double numbers[5];
        const size_t count = scan_numbers(line, numbers, 5);
        if (count > 0 && (count != 4 || rows == 4))
            break;
        if (count > 0)
            memcpy(read.m[rows++], numbers, sizeof *read.m);
        ok = read_line(&text, &line, error);
    }
    if (ok && !line)
        *matrix = read;
    close_bytes(&source);
    free(text.held.data);
    return ok;
}

static bool is_invertible_affine(const nifti_dmat44 *matrix) {
    const double *last = matrix->m[3];
    return fabs(last[0]) + fabs(last[1]) + fabs(last[2]) + fabs(last[3] - 1) < 1e-6 &&
           fabs(determinant_of(matrix)) > 1e-9;
}

/* FSL measures from the first voxel's corner, in millimetres, and always left-handed. */
static nifti_dmat44 world_to_fsl(const volume *v) {
    nifti_dmat44 fsl = {{{0}}};
    for (size_t k = 0; k < 4; k++)
        fsl.m[k][k] = k < 3 ? voxel_side(v, k) : 1;
    if (determinant_of(&v->affine) > 0) {
        fsl.m[0][3] = fsl.m[0][0] * (double)(v->size[0] - 1);
        fsl.m[0][0] *= -1;
    }
    return nifti_dmat44_mul(fsl, nifti_dmat44_inverse(v->affine));
}

bool read_transform(const command_options *options, const double *in_memory, const volume *atlas,
                    const volume *scan, nifti_dmat44 *world, topotip_error *error) {
    const char *ending = strrchr(options->transform, '.');
    if (options->transform_kind == TRANSFORM_AUTO && ending && strcasecmp(ending, ".mat") == 0)
        return BAD_INPUT(
            error,
            "%s may be FLIRT's, whose matrices are not in the headers' millimetres; add " OPT(
                "transform_kind='flirt'") ", or world",
            options->transform);
    if (in_memory)
        memcpy(world->m, in_memory, sizeof world->m);
    else if (!read_matrix(options->transform, world, error))
        return false;
    if (!is_invertible_affine(world))
        return BAD_INPUT(
            error,
            "%s is not an affine that can be inverted: four rows of four numbers, the last 0 0 0 1",
            options->transform);
    if (options->transform_kind == TRANSFORM_FLIRT)
        *world = nifti_dmat44_mul(nifti_dmat44_inverse(world_to_fsl(scan)),
                                  nifti_dmat44_mul(*world, world_to_fsl(atlas)));
    return true;
}
