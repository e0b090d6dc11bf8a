/* A folder of results that one process writes at a time. Files are staged in a hidden folder within
 * it and then moved into place together. The last is a JSON record, which marks the folder as
 * complete and lists the files that are ours to replace. */
#ifndef APP_STORE_FOLDER_H
#define APP_STORE_FOLDER_H

#include <jansson.h>

#include "app/base/output.h"

/* It says so while a run has begun and not finished. */
#define INCOMPLETE_NAME "incomplete.json"

/* The one staged file that outlives an unfinished run. */
#define JOURNAL_NAME "journal"

typedef struct output_folder {
    const char *path, *record_name;
    json_t *finished;   /* the record of the results that it holds, or NULL */
    json_t *unfinished; /* that of a run that did not end, or NULL */
    json_t *owned;      /* the names of the files there that are ours */
    path_text stage;
    FILE *lock;
    bool created, marked, committed;
} output_folder;

/* Appends the files that a record lists. It may have been edited, so only plain names count. */
json_t *with_files_of(json_t *owned, const json_t *record);

/* Makes the folder if need be, and locks it. Release it on failure too. */
bool claim_folder(const char *path, const char *record_name, output_folder *folder,
                  topotip_error *error);

/* Whether the files in the array `names` could be put there without replacing any of `inputs`, or a
 * file that is not ours. */
bool check_names(const output_folder *folder, const json_t *names, const path_list *inputs,
                 topotip_error *error);

/* Both of those, for work that is not resumed and replaces finished results only by `force`. */
bool claim_for_files(const char *path, const char *record_name, const json_t *names, bool force,
                     const path_list *inputs, output_folder *folder, topotip_error *error);

/* Whether the finished results still have all their files. */
bool is_whole(const output_folder *folder);

bool mark_incomplete(output_folder *folder, const json_t *record, topotip_error *error);
bool stage_file(const output_folder *folder, const char *name, file_writer write,
                const void *content, topotip_error *error);

/* Replaces our old files by the staged `names`, of which the record is the last. Others stay. */
bool commit_folder(output_folder *folder, const json_t *names, topotip_error *error);

/* Unless the folder was committed, leaves it as it was found; but with `resumable`, keeps the
 * journal and the mark. */
void release_folder(output_folder *folder, bool resumable);

#endif
