/* Somewhere to keep finished work, so that a run which is repeated, resumed, extended or shared
 * among machines solves nothing twice. A key holds everything that its value depends on. */
#ifndef TOPOTIP_MEMO_H
#define TOPOTIP_MEMO_H

#include <stddef.h>

#include "topotip/status.h"

typedef struct topotip_bytes {
    const void *data;
    size_t size;
} topotip_bytes;

/* The parts, one after another. They are long, so keep a hash of them. */
typedef struct topotip_key {
    const topotip_bytes *parts;
    size_t part_count;
} topotip_key;

/* Both may be called from several threads at once. */
typedef struct topotip_memo {
    /* A copy of the value, for the library to free(); or NULL, and then the work is done anew. */
    void *(*recall)(void *context, topotip_key key, size_t *size);
    topotip_status (*remember)(void *context, topotip_key key, topotip_bytes value,
                               topotip_error *error);
    void *context;
} topotip_memo;

#endif
