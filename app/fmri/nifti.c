/* nifti_clib interprets the header. Its own loading would turn NaN into 0, leave the scaling out,
 * and take s.nii for s.nii.gz, so the files are opened and the voxels are read here. */
#include "app/fmri/nifti.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/base/bytes.h"
#include "app/base/output.h"
#include "app/read/formats/array.h"

enum { MOST_VOXELS = 1 << 28, VOXELS_AT_ONCE = 4096, LONGEST_SIDE = INT16_MAX, MOST_AXES = 7 };

/* An allowance for the image, and for the study's signals, labels and fields on its grid. */
enum { BYTES_PER_VOXEL = 32 };

static bool has_ending(const char *text, size_t length, const char *ending) {
    const size_t size = strlen(ending);
    return length >= size && strncmp(text + length - size, ending, size) == 0;
}

/* An image may be a pair of files, .hdr and .img. If the path ends in `other`, returns the file
 * that ends in `wanted`, gzipped as the path is or else the other way. Otherwise the path. */
static path_text part_of_pair(const char *path, const char *other, const char *wanted) {
    path_text part;
    size_t length = strlen(path);
    const bool gzipped = has_ending(path, length, ".gz");
    if (gzipped)
        length -= strlen(".gz");
    if (!has_ending(path, length, other)) {
        snprintf(part.text, sizeof part.text, "%s", path);
        return part;
    }
    const int stem = (int)(length - strlen(other));
    snprintf(part.text, sizeof part.text, "%.*s%s%s", stem, path, wanted, gzipped ? ".gz" : "");
    if (!path_exists(part.text))
        snprintf(part.text, sizeof part.text, "%.*s%s%s", stem, path, wanted, gzipped ? "" : ".gz");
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

/* NULL unless the header is sound, which nifti_clib only checks in this machine's byte order. */
static nifti_image *convert_version_1(nifti_1_header header) {
    nifti_1_header native = header;
    if (NIFTI_NEEDS_SWAP(native))
        swap_nifti_header(&native, 1);
    return nifti_hdr1_looks_good(&native) ? nifti_convert_n1hdr2nim(header, NULL) : NULL;
}

static nifti_image *convert_version_2(nifti_2_header header) {
    nifti_2_header native = header;
    if (NIFTI2_NEEDS_SWAP(native))
        swap_nifti_header(&native, 2);
    return nifti_hdr2_looks_good(&native) ? nifti_convert_n2hdr2nim(header, NULL) : NULL;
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
    *image = NULL;
    errno = 0;
    if (version == 1)
        *image = convert_version_1(header.first);
    else if (version == 2)
        *image = convert_version_2(header.second);
    if (!*image && errno == ENOMEM)
        return OUT_OF_MEMORY(error);
    if (!*image)
        return BAD_INPUT(error, "%s is not a NIfTI-1 or NIfTI-2 image, or its header is damaged",
                         path);
    /* The magic is "n+1" or "n+2" in a single file, and "ni1" or "ni2" in a pair. */
    const char *magic = version == 2 ? header.second.magic : header.first.magic;
    (*image)->nifti_type = magic[1] == '+' ? NIFTI_FTYPE_NIFTI1_1 : NIFTI_FTYPE_NIFTI1_2;
    return true;
}

/* The axes are three of space, one of time, and three more that must have one voxel each. */
static bool take_size(const nifti_image *image, size_t memory_limit, volume *v,
                      topotip_error *error) {
    for (int k = 0; k < MOST_AXES; k++) {
        const int64_t length = k < image->ndim ? image->dim[k + 1] : 1;
        if (length < 1 || (k < 3 && length > LONGEST_SIDE) || (k > 3 && length > 1))
            return BAD_INPUT(error,
                             "%s has %lld voxels along axis %d, but must be a 3-D or 4-D image",
                             v->name, (long long)length, k + 1);
        if (k < 3)
            v->size[k] = (size_t)length;
    }
    const double voxels = (double)v->size[0] * (double)v->size[1] * (double)v->size[2];
    const double bytes = BYTES_PER_VOXEL * voxels;
    if (voxels > MOST_VOXELS || (memory_limit > 0 && bytes > (double)memory_limit))
        return TOO_LARGE(
            error,
            "%s has %.0f voxels and needs %.3g GB of memory, and the limit is %d voxels; "
            "resample it more coarsely",
            v->name, voxels, bytes / 1e9, MOST_VOXELS);
    return true;
}

/* As nibabel places an image without orientation: about the origin, with x mirrored. */
static void centre_on_origin(const nifti_image *image, volume *v) {
    const double sides[] = {-fabs(image->dx), fabs(image->dy), fabs(image->dz)};
    for (size_t k = 0; k < 3; k++) {
        v->affine.m[k][k] = sides[k];
        v->affine.m[k][3] = -sides[k] * (double)(v->size[k] - 1) / 2;
    }
}

static bool take_affine(const nifti_image *image, volume *v, topotip_error *error) {
    v->qform = image->qto_xyz;
    v->qform_code = image->qform_code;
    v->sform_code = image->sform_code;
    v->affine = v->sform_code > 0 ? image->sto_xyz : image->qto_xyz;
    if (!is_oriented(v))
        centre_on_origin(image, v);
    const double determinant = determinant_of(&v->affine);
    const bool has_origin = isfinite(v->affine.m[0][3] + v->affine.m[1][3] + v->affine.m[2][3]);
    if (!isfinite(determinant) || determinant == 0 || !has_origin)
        return BAD_INPUT(error, "%s has an affine that places no voxels", v->name);
    return true;
}

/* NumPy's letter for the kind of number; 0 for complex numbers, colours and bits. */
static char kind_of(int datatype) {
    switch (datatype) {
    case DT_FLOAT32:
    case DT_FLOAT64:
    case DT_FLOAT128:
        return 'f';
    case DT_INT8:
    case DT_INT16:
    case DT_INT32:
    case DT_INT64:
        return 'i';
    case DT_UINT8:
    case DT_UINT16:
    case DT_UINT32:
    case DT_UINT64:
        return 'u';
    default:
        return 0;
    }
}

/* The voxels are laid out as the values of a NumPy array, and are read as such. */
static bool take_type(const nifti_image *image, numpy_array *array, topotip_error *error) {
    const char kind = kind_of(image->datatype);
    if (!kind)
        return BAD_INPUT(error, "%s has voxels of type %s, but must have real numbers", array->name,
                         nifti_datatype_string(image->datatype));
    const bool is_native = image->byteorder == nifti_short_order();
    const bool is_little_endian = is_native == (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
    snprintf(array->type, sizeof array->type, "%c%c%d", is_little_endian ? '<' : '>', kind,
             image->nbyper);
    return check_numeric(array, error);
}

/* Or to the end, if that comes first. */
static bool skip_to(byte_source *source, int64_t offset, topotip_error *error) {
    char block[1 << 15];
    while (source->place < offset) {
        const size_t left = (size_t)(offset - source->place);
        size_t count;
        if (!read_bytes(source, block, left < sizeof block ? left : sizeof block, &count, error))
            return false;
        if (count == 0)
            break;
    }
    return true;
}

static bool average(const nifti_image *image, byte_source *source, size_t times, volume *v,
                    topotip_error *error) {
    numpy_array array = {.name = source->path, .read = read_from_bytes, .source = source};
    if (!take_type(image, &array, error) || !skip_to(source, image->iname_offset, error))
        return false;
    const size_t voxels = count_voxels(v);
    const bool scaled = image->scl_slope != 0;
    double block[VOXELS_AT_ONCE];
    for (size_t time = 0; time < times; time++)
        for (size_t first = 0; first < voxels; first += VOXELS_AT_ONCE) {
            const size_t count = voxels - first < VOXELS_AT_ONCE ? voxels - first : VOXELS_AT_ONCE;
            if (!read_array_values(&array, block, count, error))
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
    const bool is_pair = image->nifti_type == NIFTI_FTYPE_NIFTI1_2;
    const path_text other_half = part_of_pair(from->name, ".hdr", ".img");
    byte_source bytes;
    bool ok = open_image(from, is_pair ? other_half.text : from->name, &bytes, error);
    bytes.cancel = cancel;
    /* A label image is nearly all alike, and its size has been checked. */
    bytes.unpacks_freely = times == 1;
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
    const bool ok = take_size(image, limits->memory_limit, v, error) &&
                    take_affine(image, v, error) &&
                    read_voxels(source, image, *times, limits->cancel, v, error);
    nifti_image_free(image);
    return ok;
}
