/* The header of a NIfTI-1, NIfTI-2 or Analyze 7.5 image. */
#ifndef APP_FMRI_HEADER_H
#define APP_FMRI_HEADER_H

#include <nifti2_io.h>

#include "app/base/bytes.h"

typedef struct image_header {
    nifti_image *image; /* the fields that the three share */
    int version;        /* of NIfTI; 0 for Analyze */
    bool is_swapped;    /* its byte order is not this machine's */
    bool says_single;   /* that the voxels are in the same file */
    /* As they are stored, since nifti_clib alters them. */
    double offset, qfac;
} image_header;

/* Reads no further than the header. Call nifti_image_free(header->image), on failure too. */
bool read_image_header(byte_source *source, image_header *header, topotip_error *error);

#endif
