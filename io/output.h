/* Writing files so that a failure leaves nothing half-written, and nothing is lost unasked. */
#ifndef IO_OUTPUT_H
#define IO_OUTPUT_H

#include "io/paths.h"

/* False if memory ran out. Errors of the stream are found by the caller. */
typedef bool (*file_writer)(FILE *file, const void *content);

typedef struct output_file {
    const char *name;
    file_writer write;
} output_file;

/* The last file is a JSON record with "program": "topotip". It is put in place last, so it marks
 * the folder as complete, and the files beside it as ours to replace. */
typedef struct output_folder {
    const char *path;
    const output_file *files;
    size_t file_count;
    bool force;
    /* Drawn from the others afterwards, ending in a NULL name; or NULL. They are guarded like the
     * others, and removed when those are replaced. */
    const output_file *drawn;
} output_folder;

/* Whether the folder could be written now, without replacing any of `inputs`. Changes nothing. */
bool check_folder(const output_folder *folder, const path_list *inputs, topotip_error *error);

/* Writes every file aside, and only then moves them into the folder. Other files there stay. */
bool write_folder(const output_folder *folder, const void *content, topotip_error *error);

/* The same for one file. A NULL or "-" path is standard output. */
bool check_file(const char *path, bool force, const path_list *inputs, topotip_error *error);
bool write_file(const char *path, file_writer write, const void *content, topotip_error *error);

#endif
