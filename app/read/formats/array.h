/* One array in NumPy's NPY format, from a file or from a member of an NPZ file. */
#ifndef APP_READ_FORMATS_ARRAY_H
#define APP_READ_FORMATS_ARRAY_H

#include <stdint.h>

#include "app/base/bytes.h"

/* As read_bytes. */
typedef bool (*byte_reader)(void *source, void *data, size_t size, size_t *count,
                            topotip_error *error);

/* That of a byte_source. */
bool read_from_bytes(void *source, void *data, size_t size, size_t *count, topotip_error *error);

typedef struct numpy_array {
    const char *name; /* for messages */
    byte_reader read;
    void *source;
    char type[24]; /* such as "<f8"; empty if it has named fields */
    bool fortran;
    size_t rank, shape[3]; /* the sizes of the first three axes */
} numpy_array;

/* Reads the header. The caller has filled the first three members. */
bool open_array(numpy_array *array, topotip_error *error);

/* Pickled Python objects, as NumPy saves a list of unequal arrays. */
bool holds_objects(const numpy_array *array);

bool holds_numbers(const numpy_array *array);

/* Fails with the cause unless it holds real numbers. */
bool check_numeric(const numpy_array *array, topotip_error *error);

/* The next values, in the order in which they are stored. */
bool read_array_values(const numpy_array *array, double *values, size_t count,
                       topotip_error *error);

/* The next value of an array whose items are 64-bit integers, with all its digits. */
bool read_array_integer(const numpy_array *array, int64_t *value, topotip_error *error);

#endif
