/* Writing a file so that a failure leaves nothing half-written, and nothing is lost unasked. */
#ifndef APP_BASE_OUTPUT_H
#define APP_BASE_OUTPUT_H

#include "app/base/paths.h"

/* False if memory ran out, or with errno set if a disk failed or filled. Errors of the stream
 * itself are found by the caller. */
typedef bool (*file_writer)(FILE *file, const void *content);

/* Whether the file could be written now, without replacing any of `inputs`. Changes nothing. A NULL
 * or "-" path is standard output. */
bool check_file(const char *path, bool force, const path_list *inputs, topotip_error *error);

/* Writes the file aside, and moves it into place only once it is on disk. */
bool write_file(const char *path, file_writer write, const void *content, topotip_error *error);

/* Writes to a stream, which is NULL if it could not be opened, and closes it. `name` is for
 * messages. */
bool fill_stream(FILE *stream, const char *name, file_writer write, const void *content,
                 topotip_error *error);

/* Fails with errno as the reason. */
bool cannot_write(const char *name, topotip_error *error);

bool path_exists(const char *name);
/* By whatever link, and whether the input was named or is standard input. */
bool is_input(const char *name, const path_list *inputs);

/* These wait until a file's bytes, or a folder's names, are on disk. On failure errno is set. */
bool sync_file(const char *path);
bool sync_folder(const char *path);

/* With its parents. On failure errno is set. */
bool make_folders(const char *folder);
path_text parent_of(const char *name);

#endif
