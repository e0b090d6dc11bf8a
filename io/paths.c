#include "io/paths.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static char *join_path(const char *folder, const char *name) {
    const bool separated = *folder && folder[strlen(folder) - 1] == '/';
    char *path;
    return asprintf(&path, "%s%s%s", folder, separated ? "" : "/", name) < 0 ? NULL : path;
}

/* Takes ownership of `path`, which is NULL if memory ran out. */
static bool add_path(path_list *list, char *path, topotip_error *error) {
    char **paths = path ? reallocarray(list->paths, list->count + 1, sizeof *paths) : NULL;
    if (!paths) {
        free(path);
        return OUT_OF_MEMORY(error);
    }
    list->paths = paths;
    list->paths[list->count++] = path;
    return true;
}

static bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool add_folder(path_list *list, const char *folder, topotip_error *error) {
    DIR *entries = opendir(folder);
    if (!entries)
        return FAIL(error, "%s: %s", folder, strerror(errno));
    const size_t before = list->count;
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(entries));) {
        if (entry->d_name[0] == '.')
            continue;
        char *path = join_path(folder, entry->d_name);
        if (path && is_folder(path))
            free(path);
        else
            ok = add_path(list, path, error);
    }
    closedir(entries);
    return ok && (list->count > before || FAIL(error, "the folder %s has no files", folder));
}

/* Reads a run of digits with its fraction, as in "t0.25", and with a minus sign where that follows
 * '_' or '=' or begins a name, as in "h_-1". Elsewhere a dash only separates. */
static bool read_number(const char **text, char previous, double *value) {
    const char *start = *text, *c = start + (*start == '-' && strchr("_=/", previous));
    if (!isdigit((unsigned char)*c))
        return false;
    c += strspn(c, "0123456789");
    const size_t fraction = *c == '.' ? strspn(c + 1, "0123456789") : 0;
    if (fraction > 0 && previous != '.' &&
        !(c[fraction + 1] == '.' && isdigit((unsigned char)c[fraction + 2])))
        c += fraction + 1;
    char digits[64];
    snprintf(digits, sizeof digits, "%.*s", (int)(c - start), start);
    *value = strtod(digits, NULL);
    *text = c;
    return true;
}

/* strverscmp would put "t0.5" before "t0.25", and "f010" before "f9". */
static int naturally(const void *left, const void *right) {
    const char *a = *(char *const *)left, *b = *(char *const *)right;
    for (char previous = '/'; *a && *b; previous = a[-1]) {
        const char *after_a = a, *after_b = b;
        double x, y;
        if (!(read_number(&after_a, previous, &x) && read_number(&after_b, previous, &y))) {
            x = tolower((unsigned char)*a);
            y = tolower((unsigned char)*b);
            after_a = a + 1;
            after_b = b + 1;
        }
        if (x != y)
            return x < y ? -1 : 1;
        a = after_a;
        b = after_b;
    }
    return *a || *b ? *a - *b : strcmp(*(char *const *)left, *(char *const *)right);
}

bool expand_paths(char *const *paths, size_t count, path_list *list, topotip_error *error) {
    *list = (path_list){0};
    for (size_t i = 0; i < count; i++)
        if (!(is_folder(paths[i]) ? add_folder(list, paths[i], error)
                                  : add_path(list, strdup(paths[i]), error)))
            return false;
    if (list->count > 1)
        qsort(list->paths, list->count, sizeof *list->paths, naturally);
    return true;
}

void free_paths(path_list *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->paths[i]);
    free(list->paths);
}
