#include "app/base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

path_text parent_of(const char *name) {
    path_text copy, parent;
    snprintf(copy.text, sizeof copy.text, "%s", name);
    snprintf(parent.text, sizeof parent.text, "%s", dirname(copy.text));
    return parent;
}

bool cannot_write(const char *name, topotip_error *error) {
    if (errno == ENOMEM)
        return OUT_OF_MEMORY(error);
    return FILE_ERROR(error, "cannot write %s: %s", name, strerror(errno));
}

bool path_exists(const char *name) {
    struct stat status;
    return lstat(name, &status) == 0;
}

/* Whether files can be made in `folder`, once it and its parents have been. */
static bool is_writable_folder(const char *folder) {
    path_text nearest = join_path(folder, ".");
    if (!*folder || !*nearest.text) {
        errno = *folder ? ENAMETOOLONG : ENOENT;
        return false;
    }
    while (access(nearest.text, F_OK) != 0 && errno == ENOENT && strcmp(nearest.text, ".") != 0)
        nearest = parent_of(nearest.text);
    return access(nearest.text, W_OK | X_OK) == 0;
}

bool make_folders(const char *folder) {
    path_text partial = join_path(folder, "");
    if (!*partial.text) {
        errno = ENAMETOOLONG;
        return false;
    }
    for (char *slash = strchr(partial.text + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (!path_exists(partial.text) && mkdir(partial.text, 0777) != 0 && errno != EEXIST)
            return false;
        *slash = '/';
    }
    return true;
}

static bool is_same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool is_among(const struct stat *file, const path_list *inputs) {
    for (size_t i = 0; inputs && i < inputs->count; i++) {
        const char *path = inputs->paths[i];
        struct stat input;
        const int failed =
            strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &input) : stat(path, &input);
        if (!failed && is_same_file(file, &input))
            return true;
    }
    return false;
}

bool is_input(const char *name, const path_list *inputs) {
    struct stat file;
    return stat(name, &file) == 0 && is_among(&file, inputs);
}

/* EINVAL is from a file system that has no such thing. */
bool sync_file(const char *path) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    const bool synced = fsync(descriptor) == 0 || errno == EINVAL;
    close(descriptor);
    return synced;
}

bool sync_folder(const char *path) {
    return sync_file(path) || errno == EACCES; /* one may write in a folder that one cannot list */
}

static bool write_and_flush(FILE *stream, const char *name, file_writer write, const void *content,
                            topotip_error *error) {
    errno = 0;
    const bool written = write(stream, content);
    if (!written && (errno == ENOSPC || errno == EFBIG || errno == EDQUOT || errno == EIO))
        return cannot_write(name, error);
    if (fflush(stream) != 0 || ferror(stream))
        return cannot_write(name, error);
    return written || OUT_OF_MEMORY(error);
}

bool fill_stream(FILE *stream, const char *name, file_writer write, const void *content,
                 topotip_error *error) {
    if (!stream)
        return cannot_write(name, error);
    const bool written = write_and_flush(stream, name, write, content, error);
    const bool closed = stream == stdout || fclose(stream) == 0;
    return written && (closed || cannot_write(name, error));
}

/* By any name, since /dev/stdout is a link that must not be replaced. */
static bool is_standard_output(const char *name) {
    struct stat file, output;
    return !name || strcmp(name, "-") == 0 ||
           (stat(name, &file) == 0 && fstat(STDOUT_FILENO, &output) == 0 &&
            is_same_file(&file, &output));
}

/* The shell may have opened one of the inputs for it. */
static bool check_standard_output(const path_list *inputs, topotip_error *error) {
    struct stat file;
    return fstat(STDOUT_FILENO, &file) != 0 || !S_ISREG(file.st_mode) || !is_among(&file, inputs) ||
           FILE_ERROR(error, "standard output goes to an input, and the result would spoil it");
}

/* A pipe or a device, which is written through and never replaced. */
static bool is_stream(const char *name) {
    struct stat status;
    return stat(name, &status) == 0 && !S_ISREG(status.st_mode);
}

bool check_file(const char *name, bool force, const path_list *inputs, topotip_error *error) {
    struct stat status;
    if (is_standard_output(name))
        return check_standard_output(inputs, error);
    if (stat(name, &status) == 0 && S_ISDIR(status.st_mode))
        return FILE_ERROR(error, "%s is a folder, but the result is one file; name that", name);
    if (is_stream(name))
        return true;
    if (is_input(name, inputs))
        return FILE_ERROR(error, "%s is an input, and the result would replace it", name);
    if (path_exists(name) && !force)
        return FILE_ERROR(error, "%s exists; add " OPT("force=True") " to replace it", name);
    return is_writable_folder(parent_of(name).text) || cannot_write(name, error);
}

static bool move_synced(const char *from, const char *to) {
    return sync_file(from) && rename(from, to) == 0 && sync_folder(parent_of(to).text);
}

bool write_file(const char *name, file_writer write, const void *content, topotip_error *error) {
    if (is_standard_output(name))
        return fill_stream(stdout, "the output", write, content, error);
    if (is_stream(name))
        return fill_stream(fopen(name, "wb"), name, write, content, error);
    const path_text folder = parent_of(name);
    path_text stage = join_path(folder.text, ".partial-XXXXXX");
    if (!make_folders(folder.text) || !mkdtemp(stage.text))
        return cannot_write(name, error);
    const path_text staged = join_path(stage.text, "file");
    const bool ok = fill_stream(fopen(staged.text, "wb"), name, write, content, error) &&
                    (move_synced(staged.text, name) || cannot_write(name, error));
    unlink(staged.text);
    rmdir(stage.text);
    return ok;
}
