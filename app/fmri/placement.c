#include "app/fmri/placement.h"

#include <math.h>

static int known_space(int code) {
    return code > 0 && code <= NIFTI_XFORM_TEMPLATE_OTHER ? code : NIFTI_XFORM_UNKNOWN;
}

/* As nibabel places an image without orientation: about the origin, with x mirrored. */
static nifti_dmat44 centred_affine(const volume *v) {
    nifti_dmat44 affine = {.m[3][3] = 1};
    for (size_t k = 0; k < 3; k++) {
        affine.m[k][k] = k == 0 ? -v->pixdim[k] : v->pixdim[k];
        affine.m[k][3] = -affine.m[k][k] * (double)(v->size[k] - 1) / 2;
    }
    return affine;
}

static void take_unit(volume *v, int unit) {
    v->unit = unit;
    scale_volume(v, millimetres_in(unit));
}

bool place_volume(const image_header *header, volume *v, topotip_error *error) {
    const nifti_image *image = header->image;
    for (size_t k = 0; k < 3; k++)
        v->pixdim[k] = isnormal(image->pixdim[k + 1]) ? fabs(image->pixdim[k + 1]) : 1;
    /* nifti_clib's own qform takes a negative side as 1. */
    v->qform = nifti_quatern_to_dmat44(image->quatern_b, image->quatern_c, image->quatern_d,
                                       image->qoffset_x, image->qoffset_y, image->qoffset_z,
                                       v->pixdim[0], v->pixdim[1], v->pixdim[2], image->qfac);
    v->qform_code = known_space(image->qform_code);
    v->sform_code = known_space(image->sform_code);
    if (v->sform_code > 0)
        v->affine = image->sto_xyz;
    else
        v->affine = v->qform_code > 0 ? v->qform : centred_affine(v);
    if (v->sform_code == 0 && v->qform_code > 0 && header->qfac < 0 && header->qfac != -1)
        return BAD_INPUT(error,
                         "%s has pixdim[0] = %g, which some programs take to mirror the image and "
                         "others do not. Set it to -1 or 1",
                         v->name, header->qfac);
    if (image->xyz_units <= NIFTI_UNITS_MICRON)
        take_unit(v, image->xyz_units);
    const double determinant = determinant_of(&v->affine);
    const bool has_origin = isfinite(v->affine.m[0][3] + v->affine.m[1][3] + v->affine.m[2][3]);
    if (!isnormal(determinant) || !has_origin)
        return BAD_INPUT(error, "%s has an affine that places no voxels; mend its %s", v->name,
                         v->sform_code > 0 ? "sform" : "qform and pixdim");
    return true;
}

static double longest_extent(const volume *v) {
    double longest = 0;
    for (size_t k = 0; k < 3; k++)
        longest = fmax(longest, (double)v->size[k] * voxel_side(v, k));
    return longest;
}

void share_units(volume *images, size_t count) {
    const volume *stated = images;
    while (stated < images + count && stated->unit == NIFTI_UNITS_UNKNOWN)
        stated++;
    if (stated == images + count)
        return;
    for (volume *v = images; v < images + count; v++) {
        const double ratio = longest_extent(v) / longest_extent(stated);
        const bool is_nearer = fabs(log(ratio * millimetres_in(stated->unit))) < fabs(log(ratio));
        if (v->unit == NIFTI_UNITS_UNKNOWN && is_nearer)
            take_unit(v, stated->unit);
    }
}
