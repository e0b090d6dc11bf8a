#include "app/fmri/nifti_writer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

static bool make_header(const image_to_write *content, nifti_1_header *header) {
    const volume *v = content->grid;
    const int64_t sizes[8] = {content->times > 1 ? 4 : 3,
                              (int64_t)v->size[0],
                              (int64_t)v->size[1],
                              (int64_t)v->size[2],
                              (int64_t)content->times,
                              1,
                              1,
                              1};
    nifti_image *image =
        nifti_make_new_nim(sizes, content->whole_numbers ? DT_INT16 : DT_FLOAT32, 0);
    if (!image)
        return false;
    nifti_dmat44_to_quatern(v->qform_code > 0 ? v->qform : v->affine, &image->quatern_b,
                            &image->quatern_c, &image->quatern_d, &image->qoffset_x,
                            &image->qoffset_y, &image->qoffset_z, &image->dx, &image->dy,
                            &image->dz, &image->qfac);
    image->sto_xyz = v->affine;
    image->qform_code = v->qform_code;
    image->sform_code = v->sform_code;
    image->xyz_units = NIFTI_UNITS_MM;
    image->nifti_type = NIFTI_FTYPE_NIFTI1_1;
    image->iname_offset = sizeof *header + 4;
    snprintf(image->descrip, sizeof image->descrip, "%s", content->description);
    const bool made = nifti_convert_nim2n1hdr(image, header) == 0;
    nifti_image_free(image);
    return made;
}

/* Overwrites `voxels`. */
static bool put_voxels(gzFile packed, double *voxels, size_t count, bool whole_numbers) {
    const size_t size = whole_numbers ? sizeof(int16_t) : sizeof(float);
    for (size_t i = 0; i < count; i++) {
        const int16_t whole = (int16_t)(whole_numbers ? lround(voxels[i]) : 0);
        const float real = (float)fmin(voxels[i], 1e38);
        memcpy((char *)voxels + i * size, whole_numbers ? (const void *)&whole : &real, size);
    }
    return gzfwrite(voxels, size, count, packed) == count;
}

bool write_image(FILE *file, const void *content) {
    const image_to_write *image = content;
    const size_t count = count_voxels(image->grid);
    nifti_1_header header;
    double *voxels = calloc(count, sizeof *voxels);
    const int descriptor = dup(fileno(file));
    gzFile packed = gzdopen(descriptor, "wb1");
    bool ok = voxels && packed && make_header(image, &header) &&
              gzfwrite(&header, sizeof header, 1, packed) == 1 &&
              gzfwrite("\0\0\0", 4, 1, packed) == 1;
    for (size_t time = 0; ok && time < image->times; time++) {
        image->fill(image->context, time, voxels);
        ok = put_voxels(packed, voxels, count, image->whole_numbers);
    }
    free(voxels);
    if (!packed)
        close(descriptor);
    return packed && gzclose(packed) == Z_OK && ok;
}
