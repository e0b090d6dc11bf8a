/* The header is a Python literal with the keys 'descr', 'fortran_order' and 'shape'. */
#include "app/read/formats/array.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_HEADER = 1 << 16, LARGEST_ITEM = 16, ITEMS_AT_ONCE = 512 };

bool read_from_bytes(void *source, void *data, size_t size, size_t *count, topotip_error *error) {
    return read_bytes(source, data, size, count, error);
}

static bool read_exactly(const numpy_array *array, void *data, size_t size, topotip_error *error) {
    size_t count;
    return array->read(array->source, data, size, &count, error) &&
           (count == size ||
            BAD_INPUT(error, "%s ends before its array does: it is cut short", array->name));
}

/* The text of the key's value and all after it, or "". */
static const char *value_of(const char *header, const char *key) {
    const char *place = strstr(header, key);
    return place ? place + strlen(key) + strspn(place + strlen(key), "'\": ") : "";
}

static bool parse_header(const char *header, numpy_array *array) {
    const char *type = value_of(header, "descr"), *shape = value_of(header, "shape");
    snprintf(array->type, sizeof array->type, "%.*s", *type == '[' ? 0 : (int)strcspn(type, "'\""),
             type);
    array->fortran = *value_of(header, "fortran_order") == 'T';
    if (!*type || *shape++ != '(')
        return false;
    for (array->rank = 0; *(shape += strspn(shape, ", L")) != ')'; array->rank++) {
        const size_t digits = strspn(shape, "0123456789");
        if (digits == 0 || digits > 15)
            return false;
        if (array->rank < 3)
            array->shape[array->rank] = strtoull(shape, NULL, 10);
        shape += digits;
    }
    return true;
}

bool open_array(numpy_array *array, topotip_error *error) {
    unsigned char start[12] = {0}; /* a magic string, the version, and 2 or 4 bytes of length */
    if (!read_exactly(array, start, 10, error) ||
        (start[6] > 1 && !read_exactly(array, start + 10, 2, error)))
        return false;
    const size_t length = start[8] | (size_t)start[9] << 8;
    if (memcmp(start, "\x93NUMPY", 6) != 0 || start[6] > 3 || start[10] || start[11])
        return BAD_INPUT(error, "%s is not an array in a known version of the NPY format",
                         array->name);
    char *header = calloc(LONGEST_HEADER, 1);
    const bool ok = (header || OUT_OF_MEMORY(error)) &&
                    read_exactly(array, header, length, error) &&
                    (parse_header(header, array) ||
                     BAD_INPUT(error, "%s has a damaged NPY header", array->name));
    free(header);
    return ok;
}

static size_t item_size(const numpy_array *array) {
    return strtoul(array->type + 2, NULL, 10);
}

bool check_numeric(const numpy_array *array, topotip_error *error) {
    static const char *const known[] = {"b1", "i1", "i2", "i4", "i8", "u1", "u2",
                                        "u4", "u8", "f2", "f4", "f8", "f16"};
    if (*array->type && array->type[1] == 'O')
        return BAD_INPUT(
            error,
            "%s holds pickled Python objects, and opening a pickle can run any code. Save "
            "frames of unequal sizes with numpy.savez(file, *frames)",
            array->name);
    for (size_t i = 0; *array->type && i < sizeof known / sizeof *known; i++)
        if (strcmp(array->type + 1, known[i]) == 0 &&
            (item_size(array) <= sizeof(double) || item_size(array) == sizeof(long double)))
            return true;
    return BAD_INPUT(error, "%s holds %s%s, but must hold real numbers", array->name,
                     !*array->type           ? "records with named fields"
                     : array->type[1] == 'c' ? "complex numbers of type "
                                             : "values of type ",
                     array->type);
}

static double from_half(uint64_t bits) {
    const int exponent = (int)(bits >> 10 & 31);
    const double fraction = (double)(bits & 1023);
    const double magnitude = exponent == 31  ? (fraction > 0 ? NAN : INFINITY)
                             : exponent == 0 ? ldexp(fraction, -24)
                                             : ldexp(1024 + fraction, exponent - 25);
    return bits >> 15 ? -magnitude : magnitude;
}

static double decode(const unsigned char *bytes, char kind, size_t size, bool swapped) {
    union {
        unsigned char bytes[LARGEST_ITEM];
        uint16_t u2;
        uint32_t u4;
        uint64_t u8;
        float f4;
        double f8;
        long double f16;
    } item = {{0}};
    for (size_t i = 0; i < size; i++)
        item.bytes[i] = bytes[swapped ? size - 1 - i : i];
    const uint64_t bits = size == 1   ? *item.bytes
                          : size == 2 ? item.u2
                          : size == 4 ? item.u4
                                      : item.u8;
    if (kind == 'f')
        return size == 2   ? from_half(bits)
               : size == 4 ? item.f4
               : size == 8 ? item.f8
                           : (double)item.f16;
    const uint64_t sign = kind == 'i' ? (uint64_t)1 << ((8 * size - 1) % 64) : 0;
    return bits & sign ? -(double)(2 * sign - bits) : (double)bits;
}

bool read_array_values(const numpy_array *array, double *values, size_t count,
                       topotip_error *error) {
    const size_t size = item_size(array);
    const bool swapped = *array->type == (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '>' : '<');
    unsigned char block[ITEMS_AT_ONCE * LARGEST_ITEM];
    for (size_t done = 0; done < count;) {
        const size_t items = count - done < ITEMS_AT_ONCE ? count - done : ITEMS_AT_ONCE;
        if (!read_exactly(array, block, items * size, error))
            return false;
        for (size_t i = 0; i < items; i++)
            values[done++] = decode(block + i * size, array->type[1], size, swapped);
    }
    return true;
}
