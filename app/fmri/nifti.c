/* nifti_clib interprets the header. Its own loading would turn NaN into 0, leave the scaling out,
 * and take s.nii for s.nii.gz, so the files are opened and the voxels are read here. */
#include "app/fmri/nifti.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/base/bytes.h"
#include "app/base/output.h"
#include "app/read/formats/array.h"

enum { MOST_VOXELS = 1 << 28, VOXELS_AT_ONCE = 4096, LONGEST_SIDE = INT16_MAX };

/* The file of a pair that ends in `wanted`, gzipped or not; or the path itself if it is no part of
 * one. */
static path_text part_of_pair(const char *path, const char *other, const char *wanted) {
    path_text part;
    const size_t whole = strlen(path),
                 packing = whole > 3 && !strcmp(path + whole - 3, ".gz") ? 3 : 0;
    snprintf(part.text, sizeof part.text, "%s", path);
    if (whole < packing + 4 || strncmp(path + whole - packing - 4, other, 4) != 0)
        return part;
    for (int turn = 0; turn < 2 && (turn == 0 || !path_exists(part.text)); turn++)
        snprintf(part.text, sizeof part.text, "%.*s%s%s", (int)(whole - packing - 4), path, wanted,
                 (packing > 0) == (turn == 0) ? ".gz" : "");
    return part;
}

/* The image's bytes if it is in memory, and else those at `path`. Close them on failure too. */
static bool open_image(const input_source *image, const char *path, byte_source *bytes,
                       topotip_error *error) {
    if (!image->image.data)
        return open_bytes(path, bytes, error);
    *bytes = bytes_in_memory(image->name, image->image);
    return true;
}

static bool read_header(const input_source *from, const char *path, nifti_image **image,
                        topotip_error *error) {
    union {
        nifti_1_header first;
        nifti_2_header second;
    } header;
    memset(&header, 0, sizeof header);
    byte_source source;
    size_t count;
    const bool read = open_image(from, path, &source, error) &&
                      read_bytes(&source, &header, sizeof header, &count, error);
    close_bytes(&source);
    if (!read)
        return false;
    nifti_set_debug_level(0);
    const int version =
        count < sizeof header.first ? -1 : nifti_header_version((char *)&header, count);
    nifti_1_header checked = header.first;
    nifti_2_header checked_too = header.second;
    if (version == 1 && NIFTI_NEEDS_SWAP(checked))
        swap_nifti_header(&checked, 1);
    if (version == 2 && NIFTI2_NEEDS_SWAP(checked_too))
        swap_nifti_header(&checked_too, 2);
    const bool sound = version == 2 ? nifti_hdr2_looks_good(&checked_too)
                                    : version == 1 && nifti_hdr1_looks_good(&checked);
    *image = !sound         ? NULL
             : version == 2 ? nifti_convert_n2hdr2nim(header.second, NULL)
                            : nifti_convert_n1hdr2nim(header.first, NULL);
    if (*image) /* which tells a pair from a single file */
        (*image)->nifti_type =
            version == 2 ? header.second.magic[1] == '+' : header.first.magic[1] == '+';
    return *image ||
           BAD_INPUT(error, "%s is not a NIfTI-1 or NIfTI-2 image, or its header is damaged", path);
}

static bool describe_grid(const nifti_image *image, size_t memory_limit, volume *v,
                          topotip_error *error) {
    const double sides[] = {image->dx, image->dy, image->dz};
    double voxels = 1;
    for (int k = 0; k < 7; k++) {
        const int64_t length = k < image->ndim ? image->dim[k + 1] : 1;
        if (length < 1 || (k < 3 && length > LONGEST_SIDE) || (k > 3 && length > 1))
            return BAD_INPUT(error,
                             "%s has %lld voxels along axis %d, but must be a 3-D or 4-D image",
                             v->name, (long long)length, k + 1);
        if (k < 3)
            voxels *= (double)(v->size[k] = (size_t)length);
    }
    if (voxels > MOST_VOXELS || (memory_limit > 0 && 32 * voxels > (double)memory_limit))
        return TOO_LARGE(
            error,
            "%s has %.0f voxels and needs %.3g GB of memory, and the limit is %d voxels; "
            "resample it more coarsely",
            v->name, voxels, 32 * voxels / 1e9, MOST_VOXELS);
    v->qform = image->qto_xyz;
    v->qform_code = image->qform_code;
    v->sform_code = image->sform_code;
    v->affine = v->sform_code > 0 ? image->sto_xyz : image->qto_xyz;
    for (size_t k = 0; k < 3 && !is_oriented(v); k++) {
        v->affine.m[k][k] = k == 0 ? -fabs(sides[k]) : fabs(sides[k]);
        v->affine.m[k][3] = -v->affine.m[k][k] * (double)(v->size[k] - 1) / 2;
    }
    const double size = determinant_of(&v->affine) +
                        0 * (v->affine.m[0][3] + v->affine.m[1][3] + v->affine.m[2][3]);
    return (isfinite(size) && size != 0) ||
           BAD_INPUT(error, "%s has an affine that places no voxels", v->name);
}

static bool describe_type(const nifti_image *image, numpy_array *a, topotip_error *error) {
    const int type = image->datatype;
    const bool real = type == DT_FLOAT32 || type == DT_FLOAT64 || type == DT_FLOAT128,
               negative =
                   type == DT_INT8 || type == DT_INT16 || type == DT_INT32 || type == DT_INT64;
    if (!real && !negative && type != DT_UINT8 && type != DT_UINT16 && type != DT_UINT32 &&
        type != DT_UINT64)
        return BAD_INPUT(error, "%s has voxels of type %s, but must have real numbers", a->name,
                         nifti_datatype_string(type));
    const bool little =
        (image->byteorder == nifti_short_order()) == (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
    snprintf(a->type, sizeof a->type, "%c%c%d", little ? '<' : '>',
             real       ? 'f'
             : negative ? 'i'
                        : 'u',
             image->nbyper);
    return check_numeric(a, error);
}

static bool average(const nifti_image *image, byte_source *source, size_t times, volume *v,
                    topotip_error *error) {
    numpy_array a = {.name = source->path, .read = read_from_bytes, .source = source};
    double block[VOXELS_AT_ONCE];
    if (!describe_type(image, &a, error))
        return false;
    for (size_t count = 1; source->place < image->iname_offset && count > 0;) {
        const size_t left = (size_t)(image->iname_offset - source->place);
        if (!read_bytes(source, block, left < sizeof block ? left : sizeof block, &count, error))
            return false;
    }
    const size_t voxels = count_voxels(v);
    const bool scaled = image->scl_slope != 0;
    for (size_t time = 0; time < times; time++)
        for (size_t first = 0; first < voxels; first += VOXELS_AT_ONCE) {
            const size_t count = voxels - first < VOXELS_AT_ONCE ? voxels - first : VOXELS_AT_ONCE;
            if (!read_array_values(&a, block, count, error))
                return false;
            for (size_t i = 0; i < count; i++)
                v->values[first + i] +=
                    scaled ? block[i] * image->scl_slope + image->scl_inter : block[i];
        }
    for (size_t i = 0; i < voxels; i++)
        v->values[i] /= (double)times;
    return true;
}

static bool read_voxels(const input_source *from, const nifti_image *image, size_t times,
                        const volatile int *cancel, volume *v, topotip_error *error) {
    v->values = calloc(count_voxels(v), sizeof *v->values);
    if (!v->values)
        return OUT_OF_MEMORY(error);
    const bool is_pair = image->nifti_type == 0;
    const path_text other_half = part_of_pair(from->name, ".hdr", ".img");
    byte_source bytes;
    bool ok = open_image(from, is_pair ? other_half.text : from->name, &bytes, error);
    bytes.cancel = cancel;
    bytes.unpacks_freely =
        times == 1; /* a label image is nearly all alike, and its size is known */
    ok = ok && average(image, &bytes, times, v, error);
    close_bytes(&bytes);
    return ok;
}

bool read_volume(const input_source *source, const topotip_settings *limits, volume *v,
                 size_t *times, topotip_error *error) {
    *v = (volume){.name = source->name};
    nifti_image *image = NULL;
    if (!read_header(source, part_of_pair(source->name, ".img", ".hdr").text, &image, error))
        return false;
    *times = image->ndim > 3 ? (size_t)image->dim[4] : 1;
    const bool ok = describe_grid(image, limits->memory_limit, v, error) &&
                    read_voxels(source, image, *times, limits->cancel, v, error);
    nifti_image_free(image);
    return ok;
}
