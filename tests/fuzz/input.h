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
    descriptor = descriptor < 0 ? memfd_create("input", 0) : descriptor;
    if (ftruncate(descriptor, 0) != 0 || !write_at(descriptor, 0, data, size))
        abort();
    path_text path;
    snprintf(path.text, sizeof path.text, "/proc/self/fd/%d", descriptor);
    return path;
}

#endif
