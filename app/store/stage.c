#include "app/store/stage.h"

#include <errno.h>
#include <ftw.h>
#include <string.h>
#include <unistd.h>

#include "app/base/json.h"
#include "app/store/listing.h"

/* The note of a swap. Names of results never begin with a dot. */
#define SWAP_NAME ".swap.json"
#define OLD_PREFIX ".old-"

/* The folders that hold files, each followed by its stage. */
static const char *const PLACES[] = {".", STAGE_NAME, FIGURES_FOLDER,
                                     FIGURES_FOLDER "/" STAGE_NAME};

static path_text path_in_stage(const char *folder, const char *prefix, const char *name) {
    const int parent = is_figure(name) ? (int)strlen(FIGURES_FOLDER "/") : 0;
    path_text inner;
    snprintf(inner.text, sizeof inner.text, "%.*s" STAGE_NAME "/%s%s", parent, name, prefix,
             name + parent);
    return join_path(folder, inner.text);
}

path_text staged_path(const char *folder, const char *name) {
    return path_in_stage(folder, "", name);
}

typedef struct swap {
    const char *folder;
    const json_t *old, *new;
    bool syncs;
} swap;

static bool sync_folders(const swap *s, topotip_error *error) {
    for (size_t i = 0; s->syncs && i < sizeof PLACES / sizeof *PLACES; i++) {
        const path_text place = join_path(s->folder, PLACES[i]);
        if (access(place.text, F_OK) == 0 && !sync_folder(place.text))
            return cannot_write(s->folder, error);
    }
    return true;
}

static bool sync_staged(const swap *s, const char *name, topotip_error *error) {
    return !s->syncs || sync_file(staged_path(s->folder, name).text) ||
           cannot_write(join_path(s->folder, name).text, error);
}

/* A note that is cut short counts as none, and nothing has moved by then. */
static bool prepare(const swap *s, topotip_error *error) {
    for (size_t i = 0; i < json_array_size(s->new); i++)
        if (!sync_staged(s, name_at(s->new, i), error))
            return false;
    json_t *note = set_json(json_object(), "old", json_incref((json_t *)s->old));
    note = set_json(note, "new", json_incref((json_t *)s->new));
    const bool ok = sync_folders(s, error) &&
                    fill_stream(fopen(staged_path(s->folder, SWAP_NAME).text, "wbe"), s->folder,
                                write_json, note, error) &&
                    sync_staged(s, SWAP_NAME, error) && sync_folders(s, error);
    json_decref(note);
    return ok;
}

/* A file that is not there needs no moving. */
static bool move_if_there(const char *from, const char *to) {
    if (!path_exists(from))
        return errno == ENOENT || errno == ENOTDIR;
    return make_folders(parent_of(to).text) && rename(from, to) == 0;
}

/* The record goes first, so that it never stands beside files that are not its own. */
static bool move_old_aside(const swap *s, topotip_error *error) {
    for (size_t i = json_array_size(s->old); i-- > 0;) {
        const char *name = name_at(s->old, i);
        const path_text place = join_path(s->folder, name);
        if (!move_if_there(place.text, path_in_stage(s->folder, OLD_PREFIX, name).text))
            return cannot_write(place.text, error);
    }
    return sync_folders(s, error);
}

static bool move_new_in(const swap *s, topotip_error *error) {
    const size_t count = json_array_size(s->new);
    for (size_t i = 0; i < count; i++) {
        const char *name = name_at(s->new, i);
        const path_text place = join_path(s->folder, name);
        if (i == count - 1 && !sync_folders(s, error))
            return false;
        if (rename(staged_path(s->folder, name).text, place.text) != 0)
            return cannot_write(place.text, error);
    }
    return sync_folders(s, error);
}

/* The swap's moves in reverse, so that this too can be cut off and begun again. */
static bool undo(const swap *s, topotip_error *error) {
    for (size_t i = json_array_size(s->new); i-- > 0;) {
        const char *name = name_at(s->new, i);
        const path_text place = join_path(s->folder, name), staged = staged_path(s->folder, name);
        if (!path_exists(staged.text) && !move_if_there(place.text, staged.text))
            return cannot_write(place.text, error);
    }
    for (size_t i = 0; i < json_array_size(s->old); i++) {
        const char *name = name_at(s->old, i);
        const path_text place = join_path(s->folder, name);
        if (!move_if_there(path_in_stage(s->folder, OLD_PREFIX, name).text, place.text))
            return cannot_write(place.text, error);
    }
    return sync_folders(s, error);
}

static bool close_swap(const swap *s, topotip_error *error) {
    if (unlink(staged_path(s->folder, SWAP_NAME).text) != 0 && errno != ENOENT)
        return cannot_write(s->folder, error);
    return sync_folders(s, error);
}

bool swap_files(const char *folder, const json_t *old, const json_t *new, bool syncs,
                topotip_error *error) {
    const swap s = {.folder = folder, .old = old, .new = new, .syncs = syncs};
    const bool prepared = prepare(&s, error);
    const bool ok = prepared && move_old_aside(&s, error) && move_new_in(&s, error);
    topotip_error later; /* what fails here is left to settle_swap */
    if (ok || !prepared || undo(&s, &later))
        close_swap(&s, &later);
    return ok;
}

bool has_open_swap(const char *folder) {
    return path_exists(staged_path(folder, SWAP_NAME).text);
}

static bool is_done(const swap *s) {
    const size_t count = json_array_size(s->new);
    return count == 0 || !path_exists(staged_path(s->folder, name_at(s->new, count - 1)).text);
}

bool settle_swap(const char *folder, topotip_error *error) {
    if (!has_open_swap(folder))
        return true;
    json_t *note;
    if (!load_json(staged_path(folder, SWAP_NAME).text, &note, error))
        return false;
    json_t *old = with_plain_names(json_array(), json_object_get(note, "old"));
    json_t *new = with_plain_names(json_array(), json_object_get(note, "new"));
    const swap s = {.folder = folder, .old = old, .new = new, .syncs = true};
    const bool ok = ((old && new) || OUT_OF_MEMORY(error)) &&
                    (is_done(&s) ? sync_folders(&s, error) : undo(&s, error)) &&
                    close_swap(&s, error);
    json_decref(old);
    json_decref(new);
    json_decref(note);
    return ok;
}

static int remove_staged(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    (void)kind;
    const char *name = path + place->base;
    if (strcmp(name, LOCK_NAME) != 0 && strcmp(name, JOURNAL_NAME) != 0 && place->level > 0)
        (void)remove(path);
    return 0;
}

void clear_stage(const char *folder) {
    if (has_open_swap(folder))
        return;
    const path_text of_figures = join_path(folder, FIGURES_FOLDER "/" STAGE_NAME);
    nftw(join_path(folder, STAGE_NAME).text, remove_staged, 4, FTW_DEPTH | FTW_PHYS);
    nftw(of_figures.text, remove_staged, 4, FTW_DEPTH | FTW_PHYS);
    rmdir(of_figures.text);
}
