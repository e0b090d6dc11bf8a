/* Bytes that grow. All zeros is empty, and free(data) releases them. */
#ifndef APP_BASE_BUFFER_H
#define APP_BASE_BUFFER_H

#include "app/base/failure.h"

typedef struct buffer {
    char *data;
    size_t size, capacity;
} buffer;

/* Makes room for `more` bytes after the size. What is there may move. */
bool reserve(buffer *b, size_t more, topotip_error *error);
bool extend(buffer *b, const void *data, size_t size, topotip_error *error);
/* Without its final 0. */
bool extend_text(buffer *b, const char *text, topotip_error *error);

#endif
