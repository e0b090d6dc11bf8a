/* The files that the user's input paths stand for. */
#ifndef APP_BASE_PATHS_H
#define APP_BASE_PATHS_H

#include <limits.h>

#include "app/base/failure.h"

typedef struct path_text {
    char text[PATH_MAX];
} path_text;

/* "folder/name". A path that is too long comes out empty, and so fails wherever it is used. */
path_text join_path(const char *folder, const char *name);

/* Fails with errno as the reason why an input could not be read. */
bool cannot_read(const char *path, topotip_error *error);

typedef struct path_list {
    char **paths;
    size_t count;
    struct path_list *folders; /* that were expanded, or NULL */
} path_list;

bool is_folder(const char *path);
/* Of a name in a folder of frames, which is then no frame. */
bool is_hidden_or_backup(const char *name);

/* A folder stands for the files in it that are not hidden. Free the list on failure too. */
bool add_file_or_folder(path_list *list, const char *path, topotip_error *error);
/* Appends a copy. */
bool add_path(path_list *list, const char *path, topotip_error *error);
/* `more` may be NULL. */
bool add_paths(path_list *list, const path_list *more, topotip_error *error);
void free_paths(path_list *list);

#endif
