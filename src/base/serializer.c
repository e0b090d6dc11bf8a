#include "base/serializer.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static size_t bytes_left(const tt_serializer *serializer) {
    return serializer->size - serializer->offset;
}

/* Grows the buffer, if it can, to hold `size` more bytes. */
static void reserve(tt_serializer *serializer, size_t size) {
    if (size <= bytes_left(serializer))
        return;
    const size_t capacity = 2 * (serializer->offset + size);
    char *bytes = realloc(serializer->bytes, capacity);
    if (!bytes)
        return;
    serializer->bytes = bytes;
    serializer->size = capacity;
}

void tt_serialize(tt_serializer *serializer, void *value, size_t size) {
    if (size == 0 || serializer->failed)
        return;
    if (!tt_is_reading(serializer))
        reserve(serializer, size);
    tt_require(serializer, size <= bytes_left(serializer));
    if (serializer->failed)
        return;
    char *stored = serializer->bytes + serializer->offset;
    if (tt_is_reading(serializer))
        memcpy(value, stored, size);
    else
        memcpy(stored, value, size);
    serializer->offset += size;
}

void *tt_serialize_array(tt_serializer *serializer, const void *items, size_t count, size_t size) {
    void *array = (void *)items;
    if (tt_is_reading(serializer)) {
        tt_require(serializer, count * size <= bytes_left(serializer));
        array = serializer->failed ? NULL : tt_allocate(serializer->arena, count, size);
        tt_require(serializer, array != NULL);
    }
    tt_serialize(serializer, array, count * size);
    return array;
}

size_t *tt_serialize_indices(tt_serializer *serializer, const size_t *indices, size_t count,
                             size_t bound, bool may_be_none) {
    size_t *array = tt_serialize_array(serializer, indices, count, sizeof *indices);
    for (size_t i = 0; i < count && !serializer->failed; i++)
        tt_require(serializer, array[i] < bound || (may_be_none && array[i] == SIZE_MAX));
    return array;
}

void tt_serialize_count(tt_serializer *serializer, size_t *count) {
    TT_SERIALIZE(serializer, *count);
    if (!tt_is_reading(serializer))
        return;
    tt_require(serializer, *count <= bytes_left(serializer));
    if (serializer->failed)
        *count = 0;
}
