#include "base/serializer.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static bool has_room(tt_serializer *serializer, size_t size) {
    if (!serializer->failed && !serializer->arena && size > serializer->size - serializer->offset) {
        char *bytes = realloc(serializer->bytes, 2 * (serializer->offset + size));
        serializer->size = bytes ? 2 * (serializer->offset + size) : serializer->size;
        serializer->bytes = bytes ? bytes : serializer->bytes;
    }
    serializer->failed |= size > serializer->size - serializer->offset;
    return !serializer->failed;
}

void tt_serialize(tt_serializer *serializer, void *value, size_t size) {
    if (size == 0 || !has_room(serializer, size))
        return;
    char *stored = serializer->bytes + serializer->offset;
    memcpy(serializer->arena ? value : stored, serializer->arena ? stored : value, size);
    serializer->offset += size;
}

void *tt_serialize_array(tt_serializer *serializer, const void *items, size_t count, size_t size) {
    void *array = (void *)items;
    if (serializer->arena) {
        array =
            has_room(serializer, count * size) ? tt_allocate(serializer->arena, count, size) : NULL;
        serializer->failed |= !array;
    }
    tt_serialize(serializer, array, count * size);
    return array;
}

size_t *tt_serialize_indices(tt_serializer *serializer, const size_t *indices, size_t count,
                             size_t bound, bool may_be_none) {
    size_t *array = tt_serialize_array(serializer, indices, count, sizeof *indices);
    for (size_t i = 0; i < count && !serializer->failed; i++)
        serializer->failed = array[i] >= bound && !(may_be_none && array[i] == SIZE_MAX);
    return array;
}

void tt_serialize_count(tt_serializer *serializer, size_t *count) {
    TT_SERIALIZE(serializer, *count);
    serializer->failed |= serializer->arena && *count > serializer->size - serializer->offset;
    *count = serializer->failed && serializer->arena ? 0 : *count;
}
