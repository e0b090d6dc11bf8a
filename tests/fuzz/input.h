/* What the fuzzers share. */
#ifndef FUZZ_INPUT_H
#define FUZZ_INPUT_H

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "app/base/paths.h"
#include "app/base/scratch.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The path of a file in memory that now holds these bytes. */
static inline path_text file_of(const uint8_t *data, size_t size) {
    static int descriptor = -1;
    if (descriptor < 0)
        descriptor = memfd_create("input", 0);
    if (ftruncate(descriptor, 0) != 0 || !write_at(descriptor, 0, data, size))
        abort();
    path_text path;
    snprintf(path.text, sizeof path.text, "/proc/self/fd/%d", descriptor);
    return path;
}

/* A function that returned false must have said why. Its error must have begun as all zeros. */
static inline void require_reason(const topotip_error *error) {
    if (error->status == TOPOTIP_OK || error->message[0] == '\0')
        abort();
}

static inline buffer content_of(const char *path) {
    buffer content = {0};
    topotip_error error;
    FILE *file = fopen(path, "rb");
    while (file && !feof(file)) {
        char block[4096];
        const size_t count = fread(block, 1, sizeof block, file);
        if (ferror(file) || !extend(&content, block, count, &error))
            abort();
    }
    if (!file || fclose(file) != 0 || content.size == 0)
        abort();
    return content;
}

/* The input is read as triples: a place in two bytes, and the byte to put there. */
static inline void damage_bytes(buffer content, const uint8_t *damage, size_t size) {
    for (size_t i = 0; i + 3 <= size; i += 3)
        content.data[(damage[i] * 256u + damage[i + 1]) % content.size] = (char)damage[i + 2];
}

#endif
