/* Reading a folder that fills with files, in their natural order. */
#ifndef APP_LIVE_FOLLOW_FOLDER_H
#define APP_LIVE_FOLLOW_FOLDER_H

#include "app/live/watcher.h"

typedef struct live_folder {
    watcher *watcher;
    const char *path;
    size_t taken, numbered; /* files, and their frames without times */
    path_text last;         /* the last that was taken */
    path_text waiting;      /* the first that was not, or "" */
    scratch_file paths;     /* of all that were taken, each with its final 0 */
} live_folder;

/* Until the user says so. Start from all zeros but the first two members, and close
 * `paths` at the end. */
bool follow_folder(live_folder *folder, bool (*should_finish)(void), topotip_error *error);

/* In order. Free the list on failure too. */
bool list_taken_files(const live_folder *folder, path_list *files, topotip_error *error);

#endif
