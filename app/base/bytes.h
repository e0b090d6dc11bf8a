/* The bytes of a file or a pipe, unpacked if they are gzip, and readable more than once. */
#ifndef APP_BASE_BYTES_H
#define APP_BASE_BYTES_H

#include <sys/stat.h>
#include <zlib.h>

#include "app/base/scratch.h"
#include "topotip/memo.h"

typedef struct byte_source {
    const char *path;
    gzFile file;
    topotip_bytes memory;       /* what is read where there is no file */
    const volatile int *cancel; /* may be set once it is open */
    off_t place;
    off_t limit;         /* if not 0, where a file that is still being written is taken to end */
    size_t lines_before; /* where these bytes are a later piece of a text */
    bool is_pipe;
    bool unpacks_freely; /* for a reader that has limited the size itself */
    scratch_file past;   /* what a pipe has given so far */
    int descriptor;      /* which `file` owns */
    struct stat opened;  /* the file as it was then */
} byte_source;

/* `path` may be "-" for standard input. Close the source on failure too. */
bool open_bytes(const char *path, byte_source *source, topotip_error *error);
/* Of bytes that are not packed. */
byte_source bytes_in_memory(const char *name, topotip_bytes bytes);
void close_bytes(byte_source *source);

/* *count is less than `size` only at the end. */
bool read_bytes(byte_source *source, void *data, size_t size, size_t *count, topotip_error *error);
bool rewind_bytes(byte_source *source, topotip_error *error);

/* After the last read: fails if the file was written meanwhile, which may have mixed two versions.
 */
bool check_unchanged(const byte_source *source, topotip_error *error);

/* Writes a new descriptor at which all the bytes can be read in any order. */
bool open_whole(byte_source *source, int *descriptor, topotip_error *error);

/* Whether `packed` bytes may unpack to so many. */
bool check_unpacking(const char *path, double packed, double unpacked, topotip_error *error);

#endif
