/* A file is whole once a later one is there. The newest is whole if it is of a kind that shows
 * that, or if it rests at the usual size. */
#include "app/live/follow_folder.h"

#include <dirent.h>
#include <fnmatch.h>
#include <poll.h>
#include <string.h>

#include "app/base/natural_order.h"
#include "app/live/patience.h"

static bool is_a_frame(const char *folder, const struct dirent *entry) {
    const char *name = entry->d_name;
    if (is_hidden_or_backup(name) || fnmatch("*.tmp", name, 0) == 0 ||
        fnmatch("*.part", name, 0) == 0)
        return false;
    return entry->d_type == DT_REG || !is_folder(join_path(folder, name).text);
}

/* Lists those that were taken, or else the others. */
static bool list_files(const live_folder *folder, bool of_taken, path_list *files,
                       topotip_error *error) {
    DIR *entries = opendir(folder->path);
    if (!entries)
        return cannot_read(folder->path, error);
    const char *last = folder->taken > 0 ? strrchr(folder->last.text, '/') + 1 : NULL;
    size_t earlier = 0;
    bool ok = true;
    for (const struct dirent *entry = readdir(entries); ok && entry; entry = readdir(entries)) {
        if (!is_a_frame(folder->path, entry))
            continue;
        const bool is_earlier = last && compare_naturally(entry->d_name, last) <= 0;
        earlier += is_earlier ? 1 : 0;
        if (is_earlier == of_taken)
            ok = add_path(files, join_path(folder->path, entry->d_name).text, error);
    }
    closedir(entries);
    if (files->count > 1)
        sort_naturally(files->paths, files->count, sizeof *files->paths);
    return ok &&
           (earlier == folder->taken || BAD_INPUT(error,
                                                  "%zu files were taken up to %s, and now there "
                                                  "are %zu. A watched folder's files must "
                                                  "come in the order of their names, and stay",
                                                  folder->taken, folder->last.text, earlier));
}

bool list_taken_files(const live_folder *folder, path_list *files, topotip_error *error) {
    return list_files(folder, true, files, error);
}

/* Free the piece on failure too. */
static bool read_file(const live_folder *folder, const char *path, piece *p, topotip_error *error) {
    *p = (piece){.live = {.first_number = folder->numbered, .is_of_a_folder = true}};
    byte_source source;
    const bool ok =
        open_bytes(path, &source, error) && read_piece(folder->watcher, &source, p, error);
    close_bytes(&source);
    return ok;
}

static size_t count_rows(const piece *p) {
    size_t rows = 0;
    for (size_t i = 0; i < p->series.store.frame_count; i++)
        rows += p->series.store.frames[i]->seen;
    return rows;
}

static bool take_file(live_folder *folder, const char *path, piece *p, topotip_error *error) {
    note_size(folder->watcher, count_rows(p));
    bool ok = prepare_piece(p, error);
    for (size_t i = 0; ok && i < p->series.store.frame_count; i++)
        ok = take_frame(folder->watcher, p, i, (frame_keeper){0}, error);
    if (ok) {
        folder->taken++;
        folder->numbered += p->series.numbered;
        snprintf(folder->last.text, sizeof folder->last.text, "%s", path);
    }
    return ok;
}

typedef enum file_end { OPEN_END, END_OF_A_LINE, SEALED_END } file_end;

/* NPY, zip and gzip files cannot be read until they are whole. */
static file_end end_of_file(const char *path) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return OPEN_END;
    char start[4] = "";
    const bool is_sealed =
        fread(start, 1, 3, file) == 3 &&
        (!strcmp(start, "\x93NU") || !strcmp(start, "PK\3") || !strcmp(start, "\x1f\x8b\b"));
    const bool ends_a_line = fseek(file, -1, SEEK_END) == 0 && fgetc(file) == '\n';
    (void)fclose(file);
    if (is_sealed)
        return SEALED_END;
    return ends_a_line ? END_OF_A_LINE : OPEN_END;
}

/* One that cannot be read is taken to be under way. */
static bool take_newest(live_folder *folder, const char *path, bool rests, topotip_error *error) {
    const file_end end = end_of_file(path);
    if (end == OPEN_END || (end == END_OF_A_LINE && !rests))
        return true;
    piece p;
    topotip_error ignored;
    const bool is_whole = read_file(folder, path, &p, &ignored) &&
                          (end == SEALED_END || count_rows(&p) == usual_size(folder->watcher));
    const bool ok = !is_whole || take_file(folder, path, &p, error);
    free_piece(&p);
    return ok;
}

/* What shows that the newest file has changed. */
typedef struct folder_look {
    path_text newest;
    off_t size;
    time_t changed;
    size_t unchanged; /* for so many looks */
} folder_look;

static void look_at(const char *newest, folder_look *look) {
    struct stat status = {0};
    stat(newest, &status);
    const bool is_same = !strcmp(newest, look->newest.text) && status.st_size == look->size &&
                         status.st_mtime == look->changed;
    look->unchanged = is_same ? look->unchanged + 1 : 0;
    look->size = status.st_size;
    look->changed = status.st_mtime;
    snprintf(look->newest.text, sizeof look->newest.text, "%s", newest);
}

static bool take_files(live_folder *folder, const path_list *files, bool (*should_finish)(void),
                       folder_look *look, topotip_error *error) {
    for (size_t i = 0; i + 1 < files->count; i++) {
        if (i > 0 && should_finish())
            return true;
        piece p;
        const bool ok = read_file(folder, files->paths[i], &p, error) &&
                        take_file(folder, files->paths[i], &p, error);
        free_piece(&p);
        if (!ok)
            return false;
    }
    if (files->count == 0)
        return true;
    const char *newest = files->paths[files->count - 1];
    look_at(newest, look);
    return take_newest(folder, newest, look->unchanged == LOOKS_TO_REST || should_finish(), error);
}

bool follow_folder(live_folder *folder, bool (*should_finish)(void), topotip_error *error) {
    folder_look look = {0};
    for (bool finishes = false; !finishes;) {
        finishes = should_finish();
        const size_t before = folder->taken;
        path_list files = {0};
        const bool ok = list_files(folder, false, &files, error) &&
                        take_files(folder, &files, should_finish, &look, error);
        folder->has_waiting = folder->taken < before + files.count;
        free_paths(&files);
        if (!ok)
            return false;
        if (folder->taken == before && !finishes)
            poll(NULL, 0, LOOK_INTERVAL);
    }
    return true;
}
