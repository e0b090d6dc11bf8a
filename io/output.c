#include "io/output.h"

#include <errno.h>
#include <jansson.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static short_path parent_of(const char *name) {
    short_path copy, parent;
    snprintf(copy.text, sizeof copy.text, "%s", name);
    snprintf(parent.text, sizeof parent.text, "%s", dirname(copy.text));
    return parent;
}

static bool cannot_write(const char *name, topotip_error *error) {
    return FAIL(error, "cannot write %s: %s", name, strerror(errno));
}

static bool exists(const char *name) {
    struct stat status;
    return lstat(name, &status) == 0;
}

/* Whether files can be made in `folder`, once it and its parents have been. */
static bool is_writable_folder(const char *folder) {
    short_path nearest = inside(folder, ".");
    if (!*folder || !*nearest.text) {
        errno = *folder ? ENAMETOOLONG : ENOENT;
        return false;
    }
    while (access(nearest.text, F_OK) != 0 && errno == ENOENT && strcmp(nearest.text, ".") != 0)
        nearest = parent_of(nearest.text);
    return access(nearest.text, W_OK | X_OK) == 0;
}

static bool make_folders(const char *folder) {
    short_path partial = inside(folder, "");
    for (char *slash = partial.text; *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (!exists(partial.text) && mkdir(partial.text, 0777) != 0 && errno != EEXIST)
            return false;
        *slash = '/';
    }
    return true;
}

static bool is_our_record(const char *name) {
    json_t *record = json_load_file(name, 0, NULL);
    const char *program = json_string_value(json_object_get(record, "program"));
    const bool ours = program && strcmp(program, "topotip") == 0;
    json_decref(record);
    return ours;
}

static bool is_input(const char *name, const path_list *inputs) {
    struct stat output, input;
    for (size_t i = 0; inputs && i < inputs->count; i++)
        if (stat(name, &output) == 0 && stat(inputs->paths[i], &input) == 0 &&
            output.st_dev == input.st_dev && output.st_ino == input.st_ino)
            return true;
    return false;
}

static bool may_replace(const output_folder *folder, const char *name, bool ours,
                        const path_list *inputs, topotip_error *error) {
    const short_path file = inside(folder->path, name);
    if (!exists(file.text))
        return errno == ENOENT || cannot_write(file.text, error);
    if (is_input(file.text, inputs))
        return FAIL(error,
                    "%s is an input, and the results would replace it; choose another folder",
                    file.text);
    if (!ours)
        return FAIL(error,
                    "%s is not part of finished topotip results, so not even --force replaces it; "
                    "move it, or choose another folder",
                    file.text);
    return folder->force ||
           FAIL(error, "%s already holds results; add --force to replace them", folder->path);
}

bool check_folder(const output_folder *folder, const path_list *inputs, topotip_error *error) {
    const bool ours =
        is_our_record(inside(folder->path, folder->files[folder->file_count - 1].name).text);
    bool ok = is_writable_folder(folder->path) || cannot_write(folder->path, error);
    for (size_t i = 0; ok && i < folder->file_count; i++)
        ok = may_replace(folder, folder->files[i].name, ours, inputs, error);
    for (const output_file *file = folder->drawn; ok && file && file->name; file++)
        ok = may_replace(folder, file->name, ours, inputs, error);
    return ok;
}

/* Closes the stream. `name` is for messages. */
static bool fill(FILE *stream, const char *name, file_writer write, const void *content,
                 topotip_error *error) {
    if (!stream)
        return cannot_write(name, error);
    const bool written = write(stream, content);
    const bool ok = (fflush(stream) == 0 && !ferror(stream)) || cannot_write(name, error);
    const bool closed = stream == stdout || fclose(stream) == 0;
    return ok && (closed || cannot_write(name, error)) && (written || OUT_OF_MEMORY(error));
}

static bool stage_and_move(const output_folder *folder, const char *stage, const void *content,
                           topotip_error *error) {
    const output_file *files = folder->files;
    for (size_t i = 0; i < folder->file_count; i++)
        if (!fill(fopen(inside(stage, files[i].name).text, "wb"),
                  inside(folder->path, files[i].name).text, files[i].write, content, error))
            return false;
    for (const output_file *file = folder->drawn; file && file->name; file++)
        unlink(inside(folder->path, file->name).text);
    unlink(inside(folder->path, files[folder->file_count - 1].name).text);
    for (size_t i = 0; i < folder->file_count; i++) {
        const short_path destination = inside(folder->path, files[i].name);
        if (rename(inside(stage, files[i].name).text, destination.text) != 0)
            return cannot_write(destination.text, error);
    }
    return true;
}

bool write_folder(const output_folder *folder, const void *content, topotip_error *error) {
    if (!check_folder(folder, NULL, error)) /* again: another run may have finished meanwhile */
        return false;
    const bool existed = exists(folder->path);
    short_path stage = inside(folder->path, ".partial-XXXXXX");
    bool ok =
        (make_folders(folder->path) && mkdtemp(stage.text)) || cannot_write(folder->path, error);
    if (ok) {
        ok = stage_and_move(folder, stage.text, content, error);
        for (size_t i = 0; i < folder->file_count; i++)
            unlink(inside(stage.text, folder->files[i].name).text);
        rmdir(stage.text);
    }
    if (!ok && !existed)
        rmdir(folder->path);
    return ok;
}

static bool is_standard_output(const char *name) {
    return !name || strcmp(name, "-") == 0;
}

/* A pipe or a device, which is written through and never replaced. */
static bool is_stream(const char *name) {
    struct stat status;
    return stat(name, &status) == 0 && !S_ISREG(status.st_mode);
}

bool check_file(const char *name, bool force, const path_list *inputs, topotip_error *error) {
    if (is_standard_output(name) || is_stream(name))
        return true;
    if (is_input(name, inputs))
        return FAIL(error, "%s is an input, and the result would replace it", name);
    if (exists(name) && !force)
        return FAIL(error, "%s exists; add --force to replace it", name);
    return is_writable_folder(parent_of(name).text) || cannot_write(name, error);
}

bool write_file(const char *name, file_writer write, const void *content, topotip_error *error) {
    if (is_standard_output(name))
        return fill(stdout, "the output", write, content, error);
    if (is_stream(name))
        return fill(fopen(name, "wb"), name, write, content, error);
    const short_path folder = parent_of(name);
    short_path stage = inside(folder.text, ".partial-XXXXXX");
    if (!make_folders(folder.text) || !mkdtemp(stage.text))
        return cannot_write(name, error);
    const short_path staged = inside(stage.text, "file");
    const bool ok = fill(fopen(staged.text, "wb"), name, write, content, error) &&
                    (rename(staged.text, name) == 0 || cannot_write(name, error));
    unlink(staged.text);
    rmdir(stage.text);
    return ok;
}
