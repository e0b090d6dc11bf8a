#include "app/base/bytes.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "app/base/limits.h"
#include "app/base/paths.h"

/* Of one call to zlib, after which the limit on unpacking is checked. */
enum { LARGEST_READ = 1 << 20 };

bool open_bytes(const char *path, byte_source *source, topotip_error *error) {
    *source = (byte_source){.path = path};
    const bool standard = strcmp(path, "-") == 0;
    const int descriptor = standard ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return cannot_read(path, error);
    source->descriptor = descriptor;
    source->is_pipe =
        fstat(descriptor, &source->opened) != 0 || !S_ISREG(source->opened.st_mode) || standard;
    source->file = gzdopen(descriptor, "rb");
    if (!source->file)
        close(descriptor);
    return source->file || OUT_OF_MEMORY(error);
}

byte_source bytes_in_memory(const char *name, topotip_bytes bytes) {
    return (byte_source){.path = name, .memory = bytes};
}

void close_bytes(byte_source *source) {
    if (source->file)
        gzclose(source->file);
    close_scratch(&source->past);
    source->file = NULL;
}

bool check_unpacking(const char *path, double packed, double unpacked, topotip_error *error) {
    return unpacked <= UNPACKED_FREELY || unpacked <= MOST_UNPACKING * packed ||
           TOO_LARGE(
               error,
               "%s: %.3g MB of it unpack to %.3g MB, past the limit of %d times; if that is real "
               "data, unpack it first",
               path, packed / 1e6, unpacked / 1e6, MOST_UNPACKING);
}

static bool read_onwards(byte_source *source, char *data, size_t size, size_t *count,
                         topotip_error *error) {
    const int got = gzread(source->file, data, (unsigned)size);
    int cause;
    const char *message = gzerror(source->file, &cause);
    if (cause == Z_MEM_ERROR)
        return OUT_OF_MEMORY(error);
    if (cause == Z_ERRNO)
        return cannot_read(source->path, error);
    if (cause != Z_OK) /* zlib's message begins with the descriptor's name */
        return BAD_INPUT(error, "%s is a damaged gzip file%s", source->path,
                         strchr(message, '>') ? strchr(message, '>') + 1 : "");
    *count = (size_t)got;
    const double packed = (double)gzoffset(source->file); /* -1 for a pipe, whose sender chose it */
    const bool is_limited = packed >= 0 && !source->unpacks_freely && !gzdirect(source->file);
    if (is_limited && !check_unpacking(source->path, packed, (double)source->place + got, error))
        return false;
    return !source->is_pipe || append_scratch(&source->past, data, *count, error);
}

/* What a pipe gave before it was rewound. */
static bool read_again(const byte_source *source, char *data, size_t size, size_t *count,
                       topotip_error *error) {
    const size_t held = (size_t)(source->past.size - source->place);
    *count = size < held ? size : held;
    return read_scratch(&source->past, source->place, data, *count, error);
}

/* Returns how many there were. */
static size_t read_memory(byte_source *source, void *data, size_t size) {
    const size_t left = source->memory.size - (size_t)source->place;
    const size_t count = size < left ? size : left;
    memcpy(data, (const char *)source->memory.data + source->place, count);
    source->place += (off_t)count;
    return count;
}

bool read_bytes(byte_source *source, void *data, size_t size, size_t *count, topotip_error *error) {
    *count = 0;
    if (!check_not_cancelled(source->cancel, error))
        return false;
    if (source->memory.data) {
        *count = read_memory(source, data, size);
        return true;
    }
    if (source->limit > 0 && (off_t)size > source->limit - source->place)
        size = (size_t)(source->limit - source->place);
    while (*count < size) {
        char *free_space = (char *)data + *count;
        const size_t wanted = size - *count < LARGEST_READ ? size - *count : LARGEST_READ;
        size_t got = 0;
        const bool ok = source->place < source->past.size
                            ? read_again(source, free_space, wanted, &got, error)
                            : read_onwards(source, free_space, wanted, &got, error);
        if (!ok)
            return false;
        if (got == 0)
            break;
        source->place += (off_t)got;
        *count += got;
    }
    return true;
}

bool rewind_bytes(byte_source *source, topotip_error *error) {
    source->place = 0;
    return source->memory.data || source->is_pipe || gzrewind(source->file) == 0 ||
           cannot_read(source->path, error);
}

static struct timespec modified_at(const struct stat *status) {
#ifdef __APPLE__
    return status->st_mtimespec;
#else
    return status->st_mtim;
#endif
}

bool check_unchanged(const byte_source *source, topotip_error *error) {
    const struct stat *before = &source->opened;
    struct stat now;
    if (source->limit > 0 || !S_ISREG(before->st_mode) || fstat(source->descriptor, &now) != 0)
        return true;
    const struct timespec first = modified_at(before), last = modified_at(&now);
    if (now.st_size == before->st_size && last.tv_sec == first.tv_sec &&
        last.tv_nsec == first.tv_nsec)
        return true;
    return BAD_INPUT(error, "%s changed as it was read; wait until it is written, or read a copy",
                     source->path);
}

static bool read_to_end(byte_source *source, topotip_error *error) {
    char block[1 << 14];
    size_t count;
    do {
        if (!read_bytes(source, block, sizeof block, &count, error))
            return false;
    } while (count > 0);
    return true;
}

bool open_whole(byte_source *source, int *descriptor, topotip_error *error) {
    if (!source->is_pipe && !gzdirect(source->file)) { /* it is unpacked as a pipe is kept */
        if (!rewind_bytes(source, error))
            return false;
        source->is_pipe = true;
    }
    if (source->is_pipe && !read_to_end(source, error))
        return false;
    if (source->is_pipe && !source->past.file)
        return BAD_INPUT(error, "%s is empty", source->path);
    *descriptor = dup(source->is_pipe ? fileno(source->past.file) : source->descriptor);
    return *descriptor >= 0 || cannot_read(source->path, error);
}
