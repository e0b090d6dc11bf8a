/* The header is a Python literal with the keys 'descr', 'fortran_order' and 'shape'. */
#include "app/read/formats/array.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_HEADER = 1 << 16, LARGEST_ITEM = 16, ITEMS_AT_ONCE = 512, MOST_DIGITS = 15 };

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

/* A tuple such as "(6, 9, 3)". Python 2 wrote an L after each size. */
static bool parse_shape(const char *text, numpy_array *array) {
    if (*text != '(')
        return false;
    text++;
    for (array->rank = 0;; array->rank++) {
        text += strspn(text, ", L");
        if (*text == ')')
            return true;
        const size_t digits = strspn(text, "0123456789");
        if (digits == 0 || digits > MOST_DIGITS)
            return false;
        if (array->rank < 3)
            array->shape[array->rank] = strtoull(text, NULL, 10);
        text += digits;
    }
}

static bool parse_header(const char *header, numpy_array *array) {
    const char *type = value_of(header, "descr");
    const bool has_fields = *type == '[';
    snprintf(array->type, sizeof array->type, "%.*s", has_fields ? 0 : (int)strcspn(type, "'\""),
             type);
    array->fortran = *value_of(header, "fortran_order") == 'T';
    return *type && parse_shape(value_of(header, "shape"), array);
}

/* The file begins with a magic string, the major and minor version, and the header's length. That
 * is little-endian, in 2 bytes in version 1 and in 4 from version 2 on. */
static bool read_header_length(const numpy_array *array, size_t *length, topotip_error *error) {
    unsigned char start[8], bytes[4] = {0};
    if (!read_exactly(array, start, sizeof start, error))
        return false;
    const int version = start[6];
    if (!read_exactly(array, bytes, version > 1 ? 4 : 2, error))
        return false;
    *length = bytes[0] | (size_t)bytes[1] << 8 | (size_t)bytes[2] << 16 | (size_t)bytes[3] << 24;
    if (memcmp(start, "\x93NUMPY", 6) != 0 || version > 3 || *length >= LONGEST_HEADER)
        return BAD_INPUT(error, "%s is not an array in a known version of the NPY format",
                         array->name);
    return true;
}

bool open_array(numpy_array *array, topotip_error *error) {
    size_t length;
    if (!read_header_length(array, &length, error))
        return false;
    char *header = calloc(length + 1, 1);
    if (!header)
        return OUT_OF_MEMORY(error);
    bool ok = read_exactly(array, header, length, error);
    if (ok && !parse_header(header, array))
        ok = BAD_INPUT(error, "%s has a damaged NPY header", array->name);
    free(header);
    return ok;
}

/* A type is the byte order, a letter for the kind, and the size in bytes. */
static size_t item_size(const numpy_array *array) {
    return strtoul(array->type + 2, NULL, 10);
}

bool holds_objects(const numpy_array *array) {
    return array->type[0] != '\0' && array->type[1] == 'O';
}

bool holds_numbers(const numpy_array *array) {
    static const char *const known[] = {"b1", "i1", "i2", "i4", "i8", "u1", "u2",
                                        "u4", "u8", "f2", "f4", "f8", "f16"};
    for (size_t i = 0; *array->type && i < sizeof known / sizeof *known; i++)
        if (strcmp(array->type + 1, known[i]) == 0)
            return item_size(array) <= sizeof(double) || item_size(array) == sizeof(long double);
    return false;
}

bool check_numeric(const numpy_array *array, topotip_error *error) {
    if (holds_numbers(array))
        return true;
    if (!*array->type)
        return BAD_INPUT(error, "%s holds records with named fields, but must hold real numbers",
                         array->name);
    if (holds_objects(array))
        return BAD_INPUT(
            error,
            "%s holds pickled Python objects, and opening a pickle can run any code. Save "
            "frames of unequal sizes with numpy.savez(file, *frames)",
            array->name);
    return BAD_INPUT(error, "%s holds %s of type %s, but must hold real numbers", array->name,
                     array->type[1] == 'c' ? "complex numbers" : "values", array->type);
}

/* IEEE 754 binary16: a sign bit, 5 bits of exponent with a bias of 15, and 10 of fraction. */
static double from_half(uint16_t bits) {
    const int exponent = (bits >> 10) & 31;
    const double fraction = (bits & 1023) / 1024.0;
    double magnitude;
    if (exponent == 31)
        magnitude = fraction > 0 ? NAN : INFINITY;
    else if (exponent == 0)
        magnitude = ldexp(fraction, -14);
    else
        magnitude = ldexp(1 + fraction, exponent - 15);
    return bits >> 15 ? -magnitude : magnitude;
}

/* In this machine's byte order. */
typedef union array_item {
    unsigned char bytes[LARGEST_ITEM];
    int8_t i1;
    int16_t i2;
    int32_t i4;
    int64_t i8;
    uint8_t u1;
    uint16_t u2;
    uint32_t u4;
    uint64_t u8;
    float f4;
    double f8;
    long double f16;
} array_item;

static double float_in(const array_item *item, size_t size) {
    switch (size) {
    case 2:
        return from_half(item->u2);
    case 4:
        return item->f4;
    case 8:
        return item->f8;
    default:
        return (double)item->f16;
    }
}

static double signed_in(const array_item *item, size_t size) {
    switch (size) {
    case 1:
        return item->i1;
    case 2:
        return item->i2;
    case 4:
        return item->i4;
    default:
        return (double)item->i8;
    }
}

static double unsigned_in(const array_item *item, size_t size) {
    switch (size) {
    case 1:
        return item->u1;
    case 2:
        return item->u2;
    case 4:
        return item->u4;
    default:
        return (double)item->u8;
    }
}

static array_item item_at(const numpy_array *array, const unsigned char *bytes, size_t size) {
    const bool swapped = *array->type == (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '>' : '<');
    array_item item = {{0}};
    for (size_t i = 0; i < size; i++)
        item.bytes[i] = bytes[swapped ? size - 1 - i : i];
    return item;
}

static double decode(const numpy_array *array, const unsigned char *bytes, size_t size) {
    const array_item item = item_at(array, bytes, size);
    if (array->type[1] == 'f')
        return float_in(&item, size);
    return array->type[1] == 'i' ? signed_in(&item, size) : unsigned_in(&item, size);
}

bool read_array_values(const numpy_array *array, double *values, size_t count,
                       topotip_error *error) {
    const size_t size = item_size(array);
    unsigned char block[ITEMS_AT_ONCE * LARGEST_ITEM];
    for (size_t done = 0; done < count;) {
        const size_t items = count - done < ITEMS_AT_ONCE ? count - done : ITEMS_AT_ONCE;
        if (!read_exactly(array, block, items * size, error))
            return false;
        for (size_t i = 0; i < items; i++)
            values[done++] = decode(array, block + i * size, size);
    }
    return true;
}

bool read_array_integer(const numpy_array *array, int64_t *value, topotip_error *error) {
    unsigned char bytes[sizeof *value];
    if (!read_exactly(array, bytes, sizeof bytes, error))
        return false;
    *value = item_at(array, bytes, sizeof bytes).i8;
    return true;
}
