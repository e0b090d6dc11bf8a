#include "app/store/folder.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/base/json.h"
#include "app/store/checksums.h"
#include "app/store/format.h"
#include "app/store/listing.h"
#include "app/store/stage.h"

/* Locking is tried again whenever a process that leaves takes the lock's file away. */
enum { MOST_LOCK_TRIES = 100 };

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

bool claim_folder(const char *path, const char *record_name, output_folder *folder,
                  topotip_error *error) {
    *folder = (output_folder){.path = path,
                              .record_name = record_name,
                              .stage = join_path(path, STAGE_NAME),
                              .created = !path_exists(path),
                              .had_figures = path_exists(join_path(path, FIGURES_FOLDER).text)};
    if (!take_lock(folder, error) || !settle_swap(path, error))
        return false;
    clear_stage(path);
    folder_changes changes;
    if (!load_record(join_path(path, INCOMPLETE_NAME).text, &folder->unfinished, error) ||
        !load_record(join_path(path, record_name).text, &folder->finished, error) ||
        !find_record_changes(path, record_name, folder->finished, &changes, error))
        return false;
    folder->has_lost_record = changes.has_changed_record;
    folder->owned = with_files_of(json_array(), folder->finished);
    return folder->owned || OUT_OF_MEMORY(error);
}

/* Of a file that exists. */
static bool find_whether_ours(const output_folder *folder, const char *name, bool *is_ours,
                              topotip_error *error) {
    const bool is_mark = strcmp(name, INCOMPLETE_NAME) == 0;
    const bool is_record = strcmp(name, folder->record_name) == 0;
    const bool is_in_doubt = is_mark || folder->has_lost_record;
    *is_ours = (is_mark && folder->unfinished) || (is_record && folder->finished) ||
               is_listed(folder->owned, name) ||
               (is_in_doubt && begins_as_ours(folder->path, name));
    if (*is_ours || !is_record || !is_in_doubt)
        return true;
    /* Beside our tables, only another program's JSON is not our damaged record. */
    json_t *other;
    const bool ok = load_json(join_path(folder->path, name).text, &other, error);
    *is_ours = other == NULL;
    json_decref(other);
    return ok;
}

static bool may_replace(const output_folder *folder, const char *name, const path_list *inputs,
                        topotip_error *error) {
    const path_text file = join_path(folder->path, name);
    struct stat status;
    if (lstat(file.text, &status) != 0)
        return errno == ENOENT || cannot_write(file.text, error);
    if (is_input(file.text, inputs))
        return FILE_ERROR(error,
                          "%s is an input, and the results would replace it; choose another folder",
                          file.text);
    bool is_ours = false;
    if (!S_ISDIR(status.st_mode) && !find_whether_ours(folder, name, &is_ours, error))
        return false;
    return is_ours ||
           FILE_ERROR(error,
                      "%s is not part of topotip's results, so not even " OPT(
                          "force=True") " replaces it; move it, or choose another folder",
                      file.text);
}

/* The figures' folder may be a link to a disk that is not there. */
static bool check_parent(const output_folder *folder, const char *name, topotip_error *error) {
    const path_text parent = parent_of(join_path(folder->path, name).text);
    return !path_exists(parent.text) || access(parent.text, W_OK | X_OK) == 0 ||
           cannot_write(parent.text, error);
}

bool check_names(const output_folder *folder, const json_t *names, const path_list *inputs,
                 topotip_error *error) {
    bool ok = may_replace(folder, INCOMPLETE_NAME, inputs, error);
    for (size_t i = 0; ok && i < json_array_size(names); i++)
        ok = may_replace(folder, name_at(names, i), inputs, error) &&
             check_parent(folder, name_at(names, i), error);
    for (size_t i = 0; ok && i < json_array_size(folder->owned); i++)
        ok = may_replace(folder, name_at(folder->owned, i), inputs, error);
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
    if (force)
        return true;
    folder_changes changes;
    return find_changes(path, record_name, folder->finished, NULL, &changes, error) &&
           check_may_overwrite(path, &changes, error) &&
           (!folder->finished ||
            FILE_ERROR(error, "%s already holds results; add " OPT("force=True") " to replace them",
                       path));
}

bool stage_file(const output_folder *folder, const char *name, file_writer write,
                const void *content, topotip_error *error) {
    const path_text staged = staged_path(folder->path, name);
    FILE *file = make_folders(parent_of(staged.text).text) ? fopen(staged.text, "wbe") : NULL;
    return fill_stream(file, join_path(folder->path, name).text, write, content, error);
}

bool mark_incomplete(output_folder *folder, const json_t *record, topotip_error *error) {
    const path_text mark = join_path(folder->path, INCOMPLETE_NAME);
    folder->marked = stage_file(folder, INCOMPLETE_NAME, write_json, record, error) &&
                     (rename(staged_path(folder->path, INCOMPLETE_NAME).text, mark.text) == 0 ||
                      cannot_write(mark.text, error));
    return folder->marked;
}

/* Of the staged files, but for the record. */
static bool add_checksums(const output_folder *folder, const json_t *names, json_t *checksums,
                          topotip_error *error) {
    bool ok = checksums || OUT_OF_MEMORY(error);
    for (size_t i = 0; ok && i < json_array_size(names); i++) {
        const char *name = name_at(names, i);
        ok = strcmp(name, folder->record_name) == 0 ||
             add_checksum(checksums, name, staged_path(folder->path, name).text, error);
    }
    return ok;
}

static bool write_text(FILE *file, const void *text) {
    return text && fputs(text, file) != EOF;
}

static bool stage_record(const output_folder *folder, const json_t *record, const json_t *checksums,
                         topotip_error *error) {
    char *text = sealed_text(record, checksums, folder->record_name);
    const bool ok = stage_file(folder, folder->record_name, write_text, text, error);
    free(text);
    return ok;
}

bool commit_folder(output_folder *folder, const json_t *names, topotip_error *error) {
    const path_text staged = staged_path(folder->path, folder->record_name);
    json_t *record = NULL, *checksums = json_object();
    const bool ok =
        add_checksums(folder, names, checksums, error) && load_json(staged.text, &record, error) &&
        (record || FILE_ERROR(error, "cannot read %s back", staged.text)) &&
        stage_record(folder, record, checksums, error) && commit_copy(folder, names, error);
    json_decref(record);
    json_decref(checksums);
    return ok;
}

/* The files to go are those that are listed and those in the way of new ones, with the record last.
 */
static json_t *old_names(const output_folder *folder, const json_t *names) {
    json_t *old = json_array();
    for (size_t i = 0; i < json_array_size(folder->owned); i++)
        if (!is_listed(names, name_at(folder->owned, i)))
            old = append_json(old, json_string(name_at(folder->owned, i)));
    return concatenate_json(old, json_incref((json_t *)names));
}

bool commit_copy(output_folder *folder, const json_t *names, topotip_error *error) {
    json_t *old = old_names(folder, names);
    /* The names are checked again, since the user may have put a file there meanwhile. */
    folder->committed = (old || OUT_OF_MEMORY(error)) && check_names(folder, names, NULL, error) &&
                        swap_files(folder->path, old, names, !folder->is_temporary, error);
    json_decref(old);
    return folder->committed;
}

/* Stages the record and appends its name, unless the staged files are what it expects. */
static bool update_record(const output_folder *folder, json_t *names, topotip_error *error) {
    json_t *recorded = json_object_get(folder->finished, CHECKSUMS_KEY);
    if (!recorded)
        return true;
    json_t *checksums = merge_json(json_object(), json_incref(recorded));
    bool ok = add_checksums(folder, names, checksums, error);
    if (ok && !json_equal(checksums, recorded))
        ok = stage_record(folder, folder->finished, checksums, error) &&
             (json_array_append_new(names, json_string(folder->record_name)) == 0 ||
              OUT_OF_MEMORY(error));
    json_decref(checksums);
    return ok;
}

bool commit_some(const output_folder *folder, const json_t *names, topotip_error *error) {
    json_t *all = concatenate_json(json_array(), json_incref((json_t *)names));
    const bool ok = (all || OUT_OF_MEMORY(error)) && update_record(folder, all, error) &&
                    check_names(folder, all, NULL, error) &&
                    swap_files(folder->path, all, all, true, error);
    json_decref(all);
    return ok;
}

static void leave_stage(const output_folder *folder, bool resumable) {
    clear_stage(folder->path);
    const bool abandons_run = folder->marked && !resumable;
    if (folder->committed || abandons_run)
        unlink(join_path(folder->path, INCOMPLETE_NAME).text);
    /* A journal that was there before has another run's work too. */
    if (folder->committed || (abandons_run && !folder->unfinished))
        unlink(join_path(folder->stage.text, JOURNAL_NAME).text);
    if (!folder->had_figures)
        rmdir(join_path(folder->path, FIGURES_FOLDER).text);
    unlink(join_path(folder->stage.text, LOCK_NAME).text);
    rmdir(folder->stage.text);
}

void release_folder(output_folder *folder, bool resumable) {
    if (folder->lock) {
        leave_stage(folder, resumable);
        (void)fclose(folder->lock);
    }
    if (folder->created && !folder->committed)
        rmdir(folder->path);
    json_decref(folder->finished);
    json_decref(folder->unfinished);
    json_decref(folder->owned);
    *folder = (output_folder){0};
}
