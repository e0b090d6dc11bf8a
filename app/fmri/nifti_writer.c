#include "app/fmri/nifti_writer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

/* The four bytes after a header, which say that no extensions follow. */
static const char NO_EXTENSIONS[4] = {0};

/* Within the range of a float. */
static const double LARGEST_VOXEL = 1e38;

static bool make_header(const image_to_write *content, nifti_1_header *header) {
    volume in_own_unit = *content->grid;
    scale_volume(&in_own_unit, 1 / millimetres_in(in_own_unit.unit));
    const volume *v = &in_own_unit;
    /* NIfTI's `dim`: the number of axes, and then the length of each of seven. */
    int64_t sizes[8] = {content->times > 1 ? 4 : 3, 1, 1, 1, (int64_t)content->times, 1, 1, 1};
    for (size_t k = 0; k < 3; k++)
        sizes[k + 1] = (int64_t)v->size[k];
    nifti_image *image =
        nifti_make_new_nim(sizes, content->whole_numbers ? DT_INT16 : DT_FLOAT32, 0);
    if (!image)
        return false;
    nifti_dmat44_to_quatern(v->qform, &image->quatern_b, &image->quatern_c, &image->quatern_d,
                            &image->qoffset_x, &image->qoffset_y, &image->qoffset_z, NULL, NULL,
                            NULL, &image->qfac);
    image->dx = v->pixdim[0];
    image->dy = v->pixdim[1];
    image->dz = v->pixdim[2];
    image->sto_xyz = v->affine;
    image->qform_code = v->qform_code;
    image->sform_code = v->sform_code;
    image->xyz_units = v->unit == NIFTI_UNITS_UNKNOWN ? NIFTI_UNITS_MM : v->unit;
    image->nifti_type = NIFTI_FTYPE_NIFTI1_1;
    image->iname_offset = sizeof *header + sizeof NO_EXTENSIONS;
    snprintf(image->descrip, sizeof image->descrip, "%s", content->description);
    const bool made = nifti_convert_nim2n1hdr(image, header) == 0;
    if (v->qform_code == 0) /* nifti_clib leaves it 0, which the standard forbids */
        header->pixdim[0] = 1;
    nifti_image_free(image);
    return made;
}

/* Narrows the voxels in place, which overwrites them. */
static bool put_voxels(gzFile packed, double *voxels, size_t count, bool whole_numbers) {
    const size_t size = whole_numbers ? sizeof(int16_t) : sizeof(float);
    for (size_t i = 0; i < count; i++) {
        char *place = (char *)voxels + i * size;
        if (whole_numbers) {
            const int16_t whole = (int16_t)lround(voxels[i]);
            memcpy(place, &whole, sizeof whole);
        } else {
            const float real = (float)fmin(voxels[i], LARGEST_VOXEL);
            memcpy(place, &real, sizeof real);
        }
    }
    return gzfwrite(voxels, size, count, packed) == count;
}

static bool put_image(gzFile packed, const image_to_write *image) {
    nifti_1_header header;
    if (!make_header(image, &header) || gzfwrite(&header, sizeof header, 1, packed) != 1 ||
        gzfwrite(NO_EXTENSIONS, sizeof NO_EXTENSIONS, 1, packed) != 1)
        return false;
    const size_t count = count_voxels(image->grid);
    double *voxels = calloc(count, sizeof *voxels);
    bool ok = voxels != NULL;
    for (size_t time = 0; ok && time < image->times; time++) {
        image->fill(image->context, time, voxels);
        ok = put_voxels(packed, voxels, count, image->whole_numbers);
    }
    free(voxels);
    return ok;
}

bool write_image(FILE *file, const void *content) {
    const int descriptor = dup(fileno(file));
    if (descriptor < 0)
        return false;
    gzFile packed = gzdopen(descriptor, "wb1"); /* the fastest level */
    if (!packed) {
        close(descriptor);
        return false;
    }
    const bool written = put_image(packed, content);
    return gzclose(packed) == Z_OK && written;
}
