#include "app/base/buffer.h"

#include <stdlib.h>
#include <string.h>

bool reserve(buffer *b, size_t more, topotip_error *error) {
    if (b->data && more <= b->capacity - b->size)
        return true;
    /* It at least doubles, so that appending takes constant time on average. */
    const size_t capacity = b->size + (more > b->size ? more : b->size) + 1;
    char *data = realloc(b->data, capacity);
    if (!data)
        return OUT_OF_MEMORY(error);
    b->data = data;
    b->capacity = capacity;
    return true;
}

bool extend(buffer *b, const void *data, size_t size, topotip_error *error) {
    if (!reserve(b, size, error))
        return false;
    if (size > 0)
        memcpy(b->data + b->size, data, size);
    b->size += size;
    return true;
}

bool extend_text(buffer *b, const char *text, topotip_error *error) {
    return extend(b, text, strlen(text), error);
}
