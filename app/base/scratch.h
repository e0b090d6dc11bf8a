/* Bytes that are appended and read back. They lie in a nameless file, which is gone once it is
 * closed or the process dies, or else in memory. */
#ifndef APP_BASE_SCRATCH_H
#define APP_BASE_SCRATCH_H

#include <sys/types.h>

#include "app/base/buffer.h"

/* All zeros is empty. The file is made in $TMPDIR, or else /tmp, at the first append. */
typedef struct scratch_file {
    bool in_memory; /* set before the first append */
    buffer memory;
    FILE *file; /* used through its descriptor alone */
    off_t size;
    bool has_failed; /* an append has */
} scratch_file;

bool append_scratch(scratch_file *scratch, const void *data, size_t size, topotip_error *error);
/* Safe from several threads at once. */
bool read_scratch(const scratch_file *scratch, off_t offset, void *data, size_t size,
                  topotip_error *error);
void close_scratch(scratch_file *scratch);

/* pread and pwrite, carried on until all is done. On failure errno is set. */
bool read_at(int descriptor, off_t offset, void *data, size_t size);
bool write_at(int descriptor, off_t offset, const void *data, size_t size);

#endif
