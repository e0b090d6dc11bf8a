/* A file is whole if it is of a kind that shows that; or if the next is there, and it has rested or
 * is not short; or if it rests at the usual size. */
#include "app/live/follow_folder.h"

#include <dirent.h>
#include <fnmatch.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "app/base/natural_order.h"
#include "app/live/patience.h"

/* Those that came just before Ctrl-C are still taken, but not a long backlog. */
enum { FILES_AFTER_A_STOP = 2 };

static bool is_a_frame(const char *folder, const struct dirent *entry) {
    const char *name = entry->d_name;
    if (is_hidden_or_backup(name) || fnmatch("*.tmp", name, 0) == 0 ||
        fnmatch("*.part", name, 0) == 0)
        return false;
    return entry->d_type == DT_REG || !is_folder(join_path(folder, name).text);
}

static bool list_new_files(const live_folder *folder, path_list *files, topotip_error *error) {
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
        if (!is_earlier)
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
    const size_t size = (size_t)folder->paths.size;
    char *paths = malloc(size);
    bool ok = paths ? read_scratch(&folder->paths, 0, paths, size, error) : OUT_OF_MEMORY(error);
    for (size_t place = 0; ok && place < size; place += strlen(paths + place) + 1)
        ok = add_path(files, paths + place, error);
    free(paths);
    return ok;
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
    ok = ok && append_scratch(&folder->paths, path, strlen(path) + 1, error);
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

/* Numbered files follow one another only if their names differ in numbers alone. So a log beside
 * them is no sign that one is whole. */
static bool is_followed_by(const char *path, const char *next) {
    static const char digits[] = "0123456789";
    const char *a = strrchr(path, '/'), *b = strrchr(next, '/');
    if (!strpbrk(a, digits))
        return true;
    for (;; a++, b++) {
        a += strspn(a, digits);
        b += strspn(b, digits);
        if (*a != *b || !*a)
            return *a == *b;
    }
}

/* What shows that the file which is waited for has changed. */
typedef struct file_look {
    size_t number;
    off_t size;
    time_t changed;
    size_t unchanged; /* for so many looks */
} file_look;

/* By its age, or by our own looks, since its disk may have another clock. */
static bool has_rested(const char *path, size_t number, file_look *look) {
    struct stat status = {0};
    stat(path, &status);
    const bool is_same =
        number == look->number && status.st_size == look->size && status.st_mtime == look->changed;
    *look = (file_look){number, status.st_size, status.st_mtime, is_same ? look->unchanged + 1 : 0};
    return look->unchanged >= LOOKS_TO_REST ||
           1000 * difftime(time(NULL), status.st_mtime) > LOOKS_TO_REST * LOOK_INTERVAL;
}

/* One that cannot be read is under way, unless it has rested and the next is there. */
static bool take_if_whole(live_folder *folder, const char *path, bool is_followed, bool rests,
                          topotip_error *error) {
    const file_end end = end_of_file(path);
    const bool is_surely_whole = is_followed && rests;
    if (!is_surely_whole && (end == OPEN_END || (end == END_OF_A_LINE && !is_followed && !rests)))
        return true;
    piece p;
    bool ok = read_file(folder, path, &p, error);
    const size_t rows = ok ? count_rows(&p) : 0, usual = usual_size(folder->watcher);
    const bool is_whole =
        is_surely_whole ||
        (ok && (end == SEALED_END || (is_followed ? rows >= usual : rows == usual)));
    ok = !is_whole || (ok && take_file(folder, path, &p, error));
    free_piece(&p);
    return ok;
}

/* Up to the first that is not whole. */
static bool take_files(live_folder *folder, const path_list *files, bool (*should_finish)(void),
                       file_look *look, topotip_error *error) {
    const size_t before = folder->taken;
    for (size_t i = 0; i < files->count && folder->taken == before + i; i++) {
        if (i >= FILES_AFTER_A_STOP && should_finish())
            break;
        const char *path = files->paths[i];
        const bool is_followed = i + 1 < files->count && is_followed_by(path, files->paths[i + 1]);
        const bool rests =
            has_rested(path, folder->taken, look) || (should_finish() && !is_followed);
        if (!take_if_whole(folder, path, is_followed, rests, error))
            return false;
    }
    const size_t waiting = folder->taken - before;
    snprintf(folder->waiting.text, sizeof folder->waiting.text, "%s",
             waiting < files->count ? files->paths[waiting] : "");
    return true;
}

bool follow_folder(live_folder *folder, bool (*should_finish)(void), topotip_error *error) {
    file_look look = {0};
    for (bool finishes = false; !finishes;) {
        finishes = should_finish();
        const size_t before = folder->taken;
        path_list files = {0};
        const bool ok = list_new_files(folder, &files, error) &&
                        take_files(folder, &files, should_finish, &look, error);
        free_paths(&files);
        if (!ok)
            return false;
        if (folder->taken == before && !finishes)
            poll(NULL, 0, LOOK_INTERVAL);
    }
    return true;
}
