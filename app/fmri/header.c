#include "app/fmri/header.h"

#include <errno.h>
#include <math.h>
#include <string.h>

/* SPM keeps the voxel at the origin, counted from 1, in Analyze's `originator`. */
enum { ORIGIN_PLACE = 253 };

/* Without one, SPM scales the range of the stored values to that of the calibration. */
static void take_spm_scale(nifti_1_header *h) {
    const double stored = (double)h->glmax - h->glmin, calibrated = (double)h->cal_max - h->cal_min;
    if ((isfinite(h->scl_slope) && h->scl_slope != 0) || stored == 0 || calibrated == 0)
        return;
    h->scl_slope = (float)(calibrated / stored);
    h->scl_inter = (float)(h->cal_min - calibrated / stored * h->glmin);
}

/* With x mirrored, as SPM, FSL and nibabel take it. An origin far outside is other text. */
static void take_spm_origin(const int16_t origin[3], nifti_1_header *h) {
    float *const rows[] = {h->srow_x, h->srow_y, h->srow_z};
    bool is_given = false, is_near = true;
    for (size_t k = 0; k < 3; k++) {
        const float side = (k == 0 ? -1.0f : 1.0f) * fabsf(h->pixdim[k + 1]);
        rows[k][k] = side;
        rows[k][3] = -side * (float)(origin[k] - 1);
        is_given |= origin[k] != 0;
        is_near &= origin[k] > -h->dim[k + 1] && origin[k] < 2 * h->dim[k + 1];
    }
    h->sform_code = is_given && is_near ? NIFTI_XFORM_ALIGNED_ANAT : NIFTI_XFORM_UNKNOWN;
}

/* The NIfTI-1 header that says the same. `native` is `stored` in this machine's byte order. */
static nifti_1_header from_analyze(const nifti_1_header *stored, nifti_1_header native,
                                   bool is_swapped) {
    int16_t origin[3];
    memcpy(origin, (const char *)stored + ORIGIN_PLACE, sizeof origin);
    if (is_swapped)
        nifti_swap_2bytes(3, origin);
    const size_t first_unshared = offsetof(nifti_1_header, qform_code);
    memset((char *)&native + first_unshared, 0, sizeof native - first_unshared);
    memcpy(native.magic, "ni1", sizeof native.magic);
    native.xyzt_units = NIFTI_UNITS_UNKNOWN;
    take_spm_scale(&native);
    take_spm_origin(origin, &native);
    return native;
}

/* These two leave the image NULL unless the header is sound. */
static void convert_version_1(const nifti_1_header *stored, image_header *header) {
    nifti_1_header native = *stored;
    header->is_swapped = NIFTI_NEEDS_SWAP(native);
    if (header->is_swapped)
        swap_nifti_header(&native, 1);
    if (header->version == 0)
        native = from_analyze(stored, native, header->is_swapped);
    header->says_single = NIFTI_ONEFILE(native);
    header->offset = native.vox_offset;
    header->qfac = native.pixdim[0];
    if (nifti_hdr1_looks_good(&native))
        header->image = nifti_convert_n1hdr2nim(native, NULL);
}

static void convert_version_2(nifti_2_header native, image_header *header) {
    header->is_swapped = NIFTI2_NEEDS_SWAP(native);
    if (header->is_swapped)
        swap_nifti_header(&native, 2);
    header->says_single = NIFTI_ONEFILE(native);
    header->offset = (double)native.vox_offset;
    header->qfac = native.pixdim[0];
    if (nifti_hdr2_looks_good(&native))
        header->image = nifti_convert_n2hdr2nim(native, NULL);
}

bool read_image_header(byte_source *source, image_header *header, topotip_error *error) {
    *header = (image_header){0};
    union {
        nifti_1_header first;
        nifti_2_header second;
        char bytes[sizeof(nifti_2_header)];
    } stored;
    const size_t shorter = sizeof stored.first, rest = sizeof stored.second - shorter;
    size_t count;
    if (!read_bytes(source, stored.bytes, shorter, &count, error))
        return false;
    nifti_set_debug_level(0);
    header->version = count < shorter ? -1 : nifti_header_version(stored.bytes, count);
    if (header->version == 2 && !read_bytes(source, stored.bytes + shorter, rest, &count, error))
        return false;
    errno = 0;
    if (header->version == 0 || header->version == 1)
        convert_version_1(&stored.first, header);
    else if (header->version == 2 && count == rest)
        convert_version_2(stored.second, header);
    if (!header->image && errno == ENOMEM)
        return OUT_OF_MEMORY(error);
    return header->image ||
           BAD_INPUT(error,
                     "%s is not a NIfTI or Analyze image, or its header is damaged. In Python, "
                     "topotip.fmri takes any image that nibabel.load(path) gives",
                     source->path);
}
