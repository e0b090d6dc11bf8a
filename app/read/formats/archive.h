/* An NPZ file is a zip archive of arrays. */
#ifndef APP_READ_FORMATS_ARCHIVE_H
#define APP_READ_FORMATS_ARCHIVE_H

#include <zip.h>

#include "app/read/formats/array.h"

typedef struct member {
    char *key; /* its name without ".npy" */
    zip_uint64_t index;
    size_t rank, shape[3];
    bool is_pickled, has_numbers;
} member;

typedef struct archive {
    const char *path;
    zip_t *zip;
    member *members; /* those of under two axes first, and each kind in natural order */
    size_t count;
} archive;

/* Close it on failure too. */
bool open_archive(byte_source *source, archive *npz, topotip_error *error);
void close_archive(archive *npz);

/* How many values a scalar, a vector, a row or a column has; 0 for any other array. */
size_t list_length(const member *m);

typedef struct open_member {
    numpy_array array;
    zip_file_t *file;
    char name[512];
    double packed, unpacked;
} open_member;

/* Close the member on failure too. */
bool open_array_in(const archive *npz, const member *entry, open_member *m, topotip_error *error);
/* Fails unless it was `finished` and is undamaged. */
bool close_member(open_member *m, bool finished, topotip_error *error);

#endif
