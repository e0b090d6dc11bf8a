/* Writing an image as gzipped NIfTI-1. */
#ifndef APP_FMRI_NIFTI_WRITER_H
#define APP_FMRI_NIFTI_WRITER_H

#include "app/fmri/volume.h"

typedef struct image_to_write {
    const volume *grid;
    size_t times;
    bool whole_numbers; /* stored in 16 bits, and otherwise as floats */
    const char *description;
    void (*fill)(const void *context, size_t time, double *voxels);
    const void *context;
} image_to_write;

/* A file_writer whose content is an image_to_write. */
bool write_image(FILE *file, const void *content);

#endif
