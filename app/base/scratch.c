#include "app/base/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/base/paths.h"

bool read_at(int descriptor, off_t offset, void *data, size_t size) {
    for (size_t done = 0; done < size;) {

        const ssize_t count =
            pread(descriptor, (char *)data + done, size - done, offset + (off_t)done);
        if (count == 0)
            errno = EIO; /* the file ends early */
        if (count <= 0 && errno != EINTR)
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

bool write_at(int descriptor, off_t offset, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        const ssize_t count =
            pwrite(descriptor, (const char *)data + done, size - done, offset + (off_t)done);
        if (count < 0 && errno != EINTR)
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

static const char *scratch_folder(void) {
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

static bool cannot_use(topotip_error *error) {
    if (errno == ENOMEM)
        return OUT_OF_MEMORY(error);
    return FILE_ERROR(error,
                      "cannot keep a temporary file in %s: %s; set TMPDIR to a folder with room",
                      scratch_folder(), strerror(errno));
}

static bool create(scratch_file *scratch) {
    path_text name = join_path(scratch_folder(), "topotip-XXXXXX");
    const int descriptor = mkostemp(name.text, O_CLOEXEC);
    if (descriptor < 0)
        return false;
    unlink(name.text);
    scratch->file = fdopen(descriptor, "w+b");
    if (!scratch->file)
        close(descriptor);
    return scratch->file != NULL;
}

static bool append_to_file(scratch_file *scratch, const void *data, size_t size,
                           topotip_error *error) {
    if (!scratch->file && !create(scratch))
        return cannot_use(error);
    return write_at(fileno(scratch->file), scratch->size, data, size) || cannot_use(error);
}

bool append_scratch(scratch_file *scratch, const void *data, size_t size, topotip_error *error) {
    const bool ok = scratch->in_memory ? extend(&scratch->memory, data, size, error)
                                       : append_to_file(scratch, data, size, error);
    if (ok)
        scratch->size += (off_t)size;
    else
        scratch->has_failed = true;
    return ok;
}

bool read_scratch(const scratch_file *scratch, off_t offset, void *data, size_t size,
                  topotip_error *error) {
    if (size == 0)
        return true;
    if (!scratch->in_memory)
        return read_at(fileno(scratch->file), offset, data, size) || cannot_use(error);
    memcpy(data, scratch->memory.data + offset, size);
    return true;
}

void close_scratch(scratch_file *scratch) {
    free(scratch->memory.data);
    if (scratch->file)
        (void)fclose(scratch->file);
    *scratch = (scratch_file){0};
}
