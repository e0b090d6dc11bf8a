/* Serialization. One function describes a value's layout, and serves to write it and to read it. */
#ifndef TT_SERIALIZER_H
#define TT_SERIALIZER_H

#include "base/arena.h"

/* To write, start from all zeros, and free `bytes` afterwards. To read, give `bytes`, `size` and
 * the arena for the arrays. */
typedef struct tt_serializer {
    char *bytes;
    size_t size, offset;
    tt_arena *arena; /* NULL when writing */
    bool failed;     /* memory ran out, or the bytes are not what was written */
} tt_serializer;

static inline bool tt_is_reading(const tt_serializer *serializer) {
    return serializer->arena != NULL;
}

/* Marks the serializer as failed unless what it has read is valid. */
static inline void tt_require(tt_serializer *serializer, bool valid) {
    if (!valid)
        serializer->failed = true;
}

/* Writes `value` or reads into it. Does nothing after a failure. */
void tt_serialize(tt_serializer *serializer, void *value, size_t size);
#define TT_SERIALIZE(serializer, value) tt_serialize(serializer, &(value), sizeof(value))

/* Returns `items` when writing, and a new array when reading. */
void *tt_serialize_array(tt_serializer *serializer, const void *items, size_t count, size_t size);

/* The same for numbers that must be under `bound`, or SIZE_MAX if `may_be_none`. */
size_t *tt_serialize_indices(tt_serializer *serializer, const size_t *indices, size_t count,
                             size_t bound, bool may_be_none);

/* A count, which cannot be more than the bytes that are left. */
void tt_serialize_count(tt_serializer *serializer, size_t *count);

#endif
