#include "app/base/paths.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

path_text join_path(const char *folder, const char *name) {
    const bool separated = *folder && folder[strlen(folder) - 1] == '/';
    path_text joined;
    if (snprintf(joined.text, sizeof joined.text, "%s%s%s", folder, separated ? "" : "/", name) >=
        PATH_MAX)
        joined.text[0] = '\0';
    return joined;
}

bool cannot_read(const char *path, topotip_error *error) {
    if (errno == ENOMEM)
        return OUT_OF_MEMORY(error);
    return BAD_INPUT(error, "%s: %s", path, strerror(errno));
}

bool add_path(path_list *list, const char *name, topotip_error *error) {
    char *path = strdup(name);
    char **paths = path ? realloc(list->paths, (list->count + 1) * sizeof *paths) : NULL;
    if (!paths) {
        free(path);
        return OUT_OF_MEMORY(error);
    }
    list->paths = paths;
    list->paths[list->count++] = path;
    return true;
}

bool add_paths(path_list *list, const path_list *more, topotip_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && more && i < more->count; i++)
        ok = add_path(list, more->paths[i], error);
    return ok;
}

bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool is_hidden_or_backup(const char *name) {
    return fnmatch(".*", name, 0) == 0 || fnmatch("*~", name, 0) == 0 ||
           fnmatch("*.bak", name, FNM_CASEFOLD) == 0;
}

static bool check_has_no_gzipped_copy(const char *path, topotip_error *error) {
    char packed[PATH_MAX + sizeof ".gz"];
    struct stat status;
    snprintf(packed, sizeof packed, "%s.gz", path);
    return stat(packed, &status) != 0 ||
           BAD_INPUT(error, "%s is there both as it is and as .gz; remove one, or name the files",
                     path);
}

static bool add_folder(path_list *list, const char *folder, topotip_error *error) {
    if (!list->folders)
        list->folders = calloc(1, sizeof *list->folders);
    if (!list->folders)
        return OUT_OF_MEMORY(error);
    if (!add_path(list->folders, folder, error))
        return false;
    DIR *entries = opendir(folder);
    if (!entries)
        return cannot_read(folder, error);
    const size_t before = list->count;
    bool ok = true;
    for (const struct dirent *entry = readdir(entries); ok && entry; entry = readdir(entries)) {
        if (is_hidden_or_backup(entry->d_name))
            continue;
        const path_text path = join_path(folder, entry->d_name);
        if (!is_folder(path.text))
            ok = check_has_no_gzipped_copy(path.text, error) && add_path(list, path.text, error);
    }
    closedir(entries);
    return ok && (list->count > before || BAD_INPUT(error, "the folder %s has no files", folder));
}

bool add_file_or_folder(path_list *list, const char *path, topotip_error *error) {
    return is_folder(path) ? add_folder(list, path, error) : add_path(list, path, error);
}

static void free_entries(path_list *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->paths[i]);
    free(list->paths);
}

void free_paths(path_list *list) {
    if (list->folders)
        free_entries(list->folders);
    free(list->folders);
    free_entries(list);
}
