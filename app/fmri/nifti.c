/* nifti_clib interprets the header. Its own loading would turn NaN into 0, leave the scaling out,
 * and take s.nii for s.nii.gz, so the files are opened and the voxels are read here. */
#include "app/fmri/nifti.h"

#include <math.h>
#include <stdlib.h>

#include "app/base/output.h"
#include "app/fmri/pair.h"
#include "app/fmri/placement.h"
#include "app/read/formats/array.h"

enum { MOST_VOXELS = 1 << 28, VOXELS_AT_ONCE = 4096, LONGEST_SIDE = INT16_MAX, MOST_AXES = 7 };

/* An allowance for the image, and for the study's signals, labels and fields on its grid. */
enum { BYTES_PER_VOXEL = 32 };

/* Means below this share of the values are what rounding leaves of means that were taken away. */
static const double LEAST_MEAN = 1e-3;

/* After a header, so many bytes say whether extensions follow. */
enum { EXTENDER = 4 };

/* The axes are three of space, one of time, and three more that must have one voxel each. */
static bool take_size(const nifti_image *image, size_t memory_limit, volume *v,
                      topotip_error *error) {
    for (int k = 0; k < MOST_AXES; k++) {
        const int64_t length = k < image->ndim ? image->dim[k + 1] : 1;
        if (length < 1 || (k < 3 && length > LONGEST_SIDE) || (k > 3 && length > 1))
            return BAD_INPUT(
                error,
                "%s has %lld voxels along axis %d, but must be a 3-D or 4-D image, with "
                "at most %d along each axis of space and any time as the fourth",
                v->name, (long long)length, k + 1, LONGEST_SIDE);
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
static bool take_type(const image_header *header, numpy_array *array, topotip_error *error) {
    const nifti_image *image = header->image;
    const char kind = kind_of(image->datatype);
    if (!kind)
        return BAD_INPUT(error, "%s has voxels of type %s, but must have real numbers", array->name,
                         nifti_datatype_string(image->datatype));
    const bool is_little_endian = header->is_swapped != (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
    snprintf(array->type, sizeof array->type, "%c%c%d", is_little_endian ? '<' : '>', kind,
             image->nbyper);
    return check_numeric(array, error);
}

/* Or to the end, if that comes first. */
static bool skip_to(byte_source *source, off_t offset, topotip_error *error) {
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

static bool average(const image_header *header, byte_source *source, size_t times, volume *v,
                    topotip_error *error) {
    numpy_array array = {.name = source->path, .read = read_from_bytes, .source = source};
    if (!take_type(header, &array, error))
        return false;
    const nifti_image *image = header->image;
    const size_t voxels = count_voxels(v);
    const bool scaled = image->scl_slope != 0;
    double block[VOXELS_AT_ONCE], sizes = 0, sizes_of_sums = 0;
    for (size_t time = 0; time < times; time++)
        for (size_t first = 0; first < voxels; first += VOXELS_AT_ONCE) {
            const size_t count = voxels - first < VOXELS_AT_ONCE ? voxels - first : VOXELS_AT_ONCE;
            if (!read_array_values(&array, block, count, error))
                return false;
            for (size_t i = 0; i < count; i++) {
                const double value =
                    scaled ? block[i] * image->scl_slope + image->scl_inter : block[i];
                v->values[first + i] += value;
                sizes += isfinite(value) ? fabs(value) : 0;
            }
        }
    for (size_t i = 0; i < voxels; i++) {
        sizes_of_sums += isfinite(v->values[i]) ? fabs(v->values[i]) : 0;
        v->values[i] /= (double)times;
    }
    v->lacks_mean = sizes_of_sums > 0 && sizes_of_sums < LEAST_MEAN * sizes;
    return true;
}

/* `source` is just past the header, or at the start of a pair's second file. */
static bool read_voxels(const image_header *header, byte_source *source, size_t times, volume *v,
                        topotip_error *error) {
    const bool is_single = source->place > 0;
    if (!(header->offset < 0x1p62) || (!is_single && header->offset < 0))
        return BAD_INPUT(error, "%s has vox_offset = %g, which is no place in a file", v->name,
                         header->offset);
    v->values = calloc(count_voxels(v), sizeof *v->values);
    if (!v->values)
        return OUT_OF_MEMORY(error);
    /* A label image is nearly all alike, and its size has been checked. */
    source->unpacks_freely = times == 1;
    char extender[EXTENDER] = {0}, next;
    size_t count;
    if (is_single && !read_bytes(source, extender, sizeof extender, &count, error))
        return false;
    /* By the standard, an offset that is too low means the first free byte. */
    const bool is_too_low = header->offset < (double)source->place;
    /* Reading past the voxels makes zlib check them against their sum. */
    if (!skip_to(source, (off_t)fmax(header->offset, 0), error) ||
        !average(header, source, times, v, error) || !read_bytes(source, &next, 1, &count, error))
        return false;
    if (is_too_low && extender[0] && count > 0)
        return BAD_INPUT(
            error,
            "%s has extensions, but vox_offset = %g leaves no room for them. Set it to "
            "the byte at which the voxels begin",
            v->name, header->offset);
    return true;
}

/* SPM places an Analyze image by a MATLAB file beside it, if there is one. */
static bool check_analyze(const char *path, topotip_error *error) {
    if (!is_part(path, ".hdr"))
        return BAD_INPUT(error,
                         "%s is not a NIfTI image, or its header is damaged. An Analyze image is a "
                         "pair of files, .hdr and .img",
                         path);
    const path_text matrix = other_part(path, ".mat");
    return !path_exists(matrix.text) ||
           BAD_INPUT(error,
                     "%s is an Analyze image that SPM places by %s, which topotip does not read. "
                     "Convert it in Python: image = nibabel.load(path); nibabel.save(nibabel."
                     "Nifti1Image(image.get_fdata(), image.affine), \"image.nii\")",
                     path, matrix.text);
}

/* Leaves `bytes` as it is, unless the voxels are in a second file. Writers have put a single file's
 * magic in a pair, so the names decide where both are there. */
static bool turn_to_voxels(const input_source *source, const image_header *header,
                           path_text *second, byte_source *bytes, topotip_error *error) {
    if (header->version == 0 && !check_analyze(bytes->path, error))
        return false;
    if (source->image.data || !is_part(bytes->path, ".hdr"))
        return true;
    *second = other_part(source->name, ".img");
    if (is_part(source->name, ".img"))
        snprintf(second->text, sizeof second->text, "%s", source->name);
    if (header->says_single && !path_exists(second->text))
        return true;
    close_bytes(bytes);
    return open_bytes(second->text, bytes, error);
}

/* `first` holds the path for as long as `bytes` is open. Close that on failure too. */
static bool open_header(const input_source *source, path_text *first, byte_source *bytes,
                        topotip_error *error) {
    if (source->image.data) {
        *bytes = bytes_in_memory(source->name, source->image);
        return true;
    }
    if (!is_part(source->name, ".img"))
        return open_bytes(source->name, bytes, error);
    *first = other_part(source->name, ".hdr");
    return open_bytes(first->text, bytes, error);
}

bool read_volume(const input_source *source, const topotip_settings *limits, volume *v,
                 size_t *times, topotip_error *error) {
    *v = (volume){.name = source->name};
    path_text first, second;
    byte_source bytes;
    image_header header = {0};
    bool ok =
        open_header(source, &first, &bytes, error) && read_image_header(&bytes, &header, error) &&
        turn_to_voxels(source, &header, &second, &bytes, error) &&
        take_size(header.image, limits->memory_limit, v, error) && place_volume(&header, v, error);
    if (ok) {
        *times = header.image->ndim > 3 ? (size_t)header.image->dim[4] : 1;
        bytes.cancel = limits->cancel;
        ok = read_voxels(&header, &bytes, *times, v, error) && check_unchanged(&bytes, error);
    }
    close_bytes(&bytes);
    nifti_image_free(header.image);
    return ok;
}
