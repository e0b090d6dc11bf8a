#include "io/paths.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

short_path inside(const char *folder, const char *name) {
    const bool separated = *folder && folder[strlen(folder) - 1] == '/';
    short_path joined;
    if (snprintf(joined.text, sizeof joined.text, "%s%s%s", folder, separated ? "" : "/", name) >=
        PATH_MAX)
        joined.text[0] = '\0';
    return joined;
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
        const short_path path = inside(folder, entry->d_name);
        if (!is_folder(path.text))
            ok = add_path(list, strdup(path.text), error);
    }
    closedir(entries);
    return ok && (list->count > before || FAIL(error, "the folder %s has no files", folder));
}

static const char DIGITS[] = "0123456789";

/* Reads a number such as "12", "0.25" or "5e-05". In "1.2.3" the dots only separate. */
static bool read_number(const char **text, bool may_be_signed, bool after_digit_dot,
                        double *value) {
    const char *start = *text, *c = start + (*start == '-' && may_be_signed);
    if (!isdigit((unsigned char)*c))
        return false;
    c += strspn(c, DIGITS);
    const size_t fraction = *c == '.' ? strspn(c + 1, DIGITS) : 0;
    if (fraction > 0 && !after_digit_dot &&
        !(c[fraction + 1] == '.' && isdigit((unsigned char)c[fraction + 2])))
        c += fraction + 1;
    if (c[0] == 'e' && (c[1] == '-' || c[1] == '+') && strspn(c + 2, DIGITS) > 0)
        c += 2 + strspn(c + 2, DIGITS);
    char digits[64];
    snprintf(digits, sizeof digits, "%.*s", (int)(c - start), start);
    *value = strtod(digits, NULL);
    *text = c;
    return true;
}

/* A dash is a minus sign after '_', '=' or '/', and where some names have it and others do not,
 * which is at `first_difference`. Elsewhere it only separates. strverscmp would put "t0.5" before
 * "t0.25", and "f010" before "f9". */
static int naturally(const void *left, const void *right, void *first_difference) {
    const char *const name = *(char *const *)left, *const other = *(char *const *)right;
    const char *a = name, *b = other;
    while (*a && *b) {
        const size_t place = (size_t)(a - name);
        const bool may_be_signed =
            place == 0 || place == *(size_t *)first_difference || strchr("_=/", a[-1]);
        const bool after_digit_dot = place >= 2 && a[-1] == '.' && isdigit((unsigned char)a[-2]);
        const char *after_a = a, *after_b = b;
        double x, y;
        if (!(read_number(&after_a, may_be_signed, after_digit_dot, &x) &&
              read_number(&after_b, may_be_signed, after_digit_dot, &y))) {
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
    return *a || *b ? *a - *b : strcmp(name, other);
}

int compare_naturally(const char *a, const char *b) {
    return strcmp(a, b) == 0 ? 0 : naturally(&a, &b, &(size_t){0});
}

static void sort_naturally(path_list *list) {
    size_t shared = strlen(list->paths[0]);
    for (size_t i = 1; i < list->count; i++)
        while (strncmp(list->paths[0], list->paths[i], shared) != 0)
            shared--;
    qsort_r(list->paths, list->count, sizeof *list->paths, naturally, &shared);
}

bool expand_paths(char *const *paths, size_t count, path_list *list, topotip_error *error) {
    *list = (path_list){0};
    for (size_t i = 0; i < count; i++)
        if (!(is_folder(paths[i]) ? add_folder(list, paths[i], error)
                                  : add_path(list, strdup(paths[i]), error)))
            return false;
    if (list->count > 1)
        sort_naturally(list);
    return true;
}

void free_paths(path_list *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->paths[i]);
    free(list->paths);
}
