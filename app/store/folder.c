#include "app/store/folder.h"

#include <errno.h>
#include <ftw.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/base/json.h"

/* In the stage. MOVING lists our files while the folder has no record to do so. */
#define LOCK_NAME "lock"
#define MOVING_NAME "moving.json"

/* Locking is tried again whenever a process that leaves takes the lock's file away. */
enum { MOST_LOCK_TRIES = 100 };

/* Writes NULL unless the file is a record of ours. */
static bool load_record(const char *path, json_t **record, topotip_error *error) {
    if (!load_json(path, record, error))
        return false;
    const char *program = json_string_value(json_object_get(*record, "program"));
    if (program && strcmp(program, "topotip") == 0)
        return true;
    json_decref(*record);
    *record = NULL;
    return true;
}

/* The holder removes the lock's file as it leaves, so a lock counts only if its file is still
 * there. */
static bool is_still_named(FILE *lock, const char *name) {
    struct stat held, named;
    return fstat(fileno(lock), &held) == 0 && stat(name, &named) == 0 &&
           held.st_ino == named.st_ino;
}

/* The system drops a lock when its process dies. A file system without locks is used without. */
static bool take_lock(output_folder *folder, topotip_error *error) {
    const path_text name = join_path(folder->stage.text, LOCK_NAME);
    for (int tries = 0; tries < MOST_LOCK_TRIES; tries++) {
        if (!make_folders(folder->stage.text))
            return cannot_write(folder->path, error);
        FILE *lock = fopen(name.text, "a+e");
        if (!lock && errno == ENOENT)
            continue;
        if (!lock)
            return cannot_write(folder->path, error);
        if (flock(fileno(lock), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
            (void)fclose(lock);
            return FILE_ERROR(
                error,
                "another topotip is writing %s and holds its lock; wait for it, or choose "
                "another folder",
                folder->path);
        }
        if (is_still_named(lock, name.text)) {
            folder->lock = lock;
            return true;
        }
        (void)fclose(lock);
    }
    return cannot_write(folder->path, error);
}

static const char *name_at(const json_t *names, size_t place) {
    return json_string_value(json_array_get(names, place));
}

/* Of a file that is not hidden, in the folder itself or in figures/. */
static bool is_plain_name(const char *name) {
    if (strncmp(name, "figures/", strlen("figures/")) == 0)
        name += strlen("figures/");
    return *name != '\0' && *name != '.' && !strchr(name, '/');
}

static bool is_listed(const json_t *names, const char *name) {
    for (size_t i = 0; i < json_array_size(names); i++)
        if (strcmp(name_at(names, i), name) == 0)
            return true;
    return false;
}

json_t *with_files_of(json_t *owned, const json_t *record) {
    const json_t *files = json_object_get(record, "files");
    for (size_t i = 0; i < json_array_size(files); i++) {
        const char *name = name_at(files, i);
        if (name && is_plain_name(name))
            owned = append_json(owned, json_string(name));
    }
    return owned;
}

bool claim_folder(const char *path, const char *record_name, output_folder *folder,
                  topotip_error *error) {
    *folder = (output_folder){.path = path,
                              .record_name = record_name,
                              .stage = join_path(path, ".topotip-partial"),
                              .created = !path_exists(path)};
    json_t *moving = NULL;
    if (!take_lock(folder, error) ||
        !load_record(join_path(path, INCOMPLETE_NAME).text, &folder->unfinished, error) ||
        !load_record(join_path(path, record_name).text, &folder->finished, error) ||
        !load_record(join_path(folder->stage.text, MOVING_NAME).text, &moving, error))
        return false;
    folder->owned = with_files_of(with_files_of(json_array(), folder->finished), moving);
    json_decref(moving);
    return folder->owned || OUT_OF_MEMORY(error);
}

static bool may_replace(const output_folder *folder, const char *name, bool ours,
                        const path_list *inputs, topotip_error *error) {
    const path_text file = join_path(folder->path, name);
    if (!path_exists(file.text))
        return errno == ENOENT || cannot_write(file.text, error);
    if (is_input(file.text, inputs))
        return FILE_ERROR(error,
                          "%s is an input, and the results would replace it; choose another folder",
                          file.text);
    return ours || FILE_ERROR(error,
                              "%s is not part of topotip's results, so not even " OPT(
                                  "force=True") " replaces it; move it, or choose another folder",
                              file.text);
}

bool check_names(const output_folder *folder, const json_t *names, const path_list *inputs,
                 topotip_error *error) {
    bool ok =
        may_replace(folder, INCOMPLETE_NAME, folder->unfinished || folder->marked, inputs, error);
    for (size_t i = 0; ok && i < json_array_size(names); i++) {
        const char *name = name_at(names, i);
        ok = may_replace(folder, name, is_listed(folder->owned, name), inputs, error);
    }
    for (size_t i = 0; ok && i < json_array_size(folder->owned); i++)
        ok = may_replace(folder, name_at(folder->owned, i), true, inputs, error);
    return ok;
}

bool claim_for_files(const char *path, const char *record_name, const json_t *names, bool force,
                     const path_list *inputs, output_folder *folder, topotip_error *error) {
    if (!claim_folder(path, record_name, folder, error))
        return false;
    if (folder->unfinished)
        return FILE_ERROR(error, "%s holds an incomplete run; choose another folder", path);
    if (!check_names(folder, names, inputs, error))
        return false;
    if (folder->finished && !force)
        return FILE_ERROR(
            error, "%s already holds results; add " OPT("force=True") " to replace them", path);
    return true;
}

bool is_whole(const output_folder *folder) {
    for (size_t i = 0; i < json_array_size(folder->owned); i++)
        if (!path_exists(join_path(folder->path, name_at(folder->owned, i)).text))
            return false;
    return folder->finished != NULL;
}

bool stage_file(const output_folder *folder, const char *name, file_writer write,
                const void *content, topotip_error *error) {
    return fill_stream(fopen(join_path(folder->stage.text, name).text, "wbe"),
                       join_path(folder->path, name).text, write, content, error);
}

static bool move_out(const output_folder *folder, const char *name, const char *destination,
                     topotip_error *error) {
    return (make_folders(parent_of(destination).text) &&
            rename(join_path(folder->stage.text, name).text, destination) == 0) ||
           cannot_write(destination, error);
}

bool mark_incomplete(output_folder *folder, const json_t *record, topotip_error *error) {
    folder->marked =
        stage_file(folder, INCOMPLETE_NAME, write_json, record, error) &&
        move_out(folder, INCOMPLETE_NAME, join_path(folder->path, INCOMPLETE_NAME).text, error);
    return folder->marked;
}

static bool swap_files(const output_folder *folder, const json_t *names, topotip_error *error) {
    unlink(join_path(folder->path, folder->record_name).text);
    for (size_t i = 0; i < json_array_size(folder->owned); i++)
        unlink(join_path(folder->path, name_at(folder->owned, i)).text);
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = name_at(names, i);
        if (!move_out(folder, name, join_path(folder->path, name).text, error))
            return false;
    }
    return true;
}

/* Lists the old files and the new, so that they are still known as ours if the swap is cut off. */
static bool note_moving_files(const output_folder *folder, const json_t *names,
                              topotip_error *error) {
    json_t *files = concatenate_json(json_array(), json_incref(folder->owned));
    files = concatenate_json(files, json_incref((json_t *)names));
    json_t *moving = json_pack("{s:s, s:o}", "program", "topotip", "files", files);
    if (!moving)
        return OUT_OF_MEMORY(error);
    const bool ok =
        stage_file(folder, "list", write_json, moving, error) &&
        move_out(folder, "list", join_path(folder->stage.text, MOVING_NAME).text, error);
    json_decref(moving);
    return ok;
}

bool commit_folder(output_folder *folder, const json_t *names, topotip_error *error) {
    /* The names are checked again, since the user may have put a file there meanwhile. */
    folder->committed = check_names(folder, names, NULL, error) &&
                        note_moving_files(folder, names, error) && swap_files(folder, names, error);
    return folder->committed;
}

static int remove_staged(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    (void)kind;
    const char *name = path + place->base;
    if (place->level > 0 && strcmp(name, LOCK_NAME) != 0 && strcmp(name, JOURNAL_NAME) != 0 &&
        strcmp(name, MOVING_NAME) != 0)
        (void)remove(path);
    return 0;
}

void release_folder(output_folder *folder, bool resumable) {
    if (folder->lock) {
        nftw(folder->stage.text, remove_staged, 4, FTW_DEPTH | FTW_PHYS);
        const bool abandons_own_run = folder->marked && !folder->unfinished && !resumable;
        if (folder->committed || abandons_own_run) {
            unlink(join_path(folder->path, INCOMPLETE_NAME).text);
            unlink(join_path(folder->stage.text, JOURNAL_NAME).text);
        }
        if (folder->committed)
            unlink(join_path(folder->stage.text, MOVING_NAME).text);
        unlink(join_path(folder->stage.text, LOCK_NAME).text);
        rmdir(folder->stage.text);
        (void)fclose(folder->lock);
    }
    if (folder->created && !folder->committed)
        rmdir(folder->path);
    json_decref(folder->finished);
    json_decref(folder->unfinished);
    json_decref(folder->owned);
    *folder = (output_folder){0};
}
