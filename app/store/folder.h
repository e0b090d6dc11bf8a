/* A folder of results that one process writes at a time. Files are staged, and then moved into
 * place together. The last is a JSON record, which marks the folder as complete, lists the files
 * that are ours to replace, and has their checksums. */
#ifndef APP_STORE_FOLDER_H
#define APP_STORE_FOLDER_H

#include "app/base/output.h"
#include "app/store/changes.h"

typedef struct output_folder {
    const char *path, *record_name;
    json_t *finished;     /* the record of the results that it holds, or NULL */
    json_t *unfinished;   /* that of a run that did not end, or NULL */
    json_t *owned;        /* the names of the files there that are ours */
    bool has_lost_record; /* or a changed one, so that it may not list all of them */
    path_text stage;
    FILE *lock;
    bool created, had_figures, marked, committed;
    bool is_temporary; /* may be set once it is claimed, so that nothing waits for the disk */
} output_folder;

/* Makes the folder if need be, locks it, and puts back any results that a kill left half replaced.
 * Release it on failure too. */
bool claim_folder(const char *path, const char *record_name, output_folder *folder,
                  topotip_error *error);

/* Whether the files in the array `names` could be put there without replacing any of `inputs`, or a
 * file that is not ours. */
bool check_names(const output_folder *folder, const json_t *names, const path_list *inputs,
                 topotip_error *error);

/* Both of those, for work that is not resumed and replaces finished results only by `force`. */
bool claim_for_files(const char *path, const char *record_name, const json_t *names, bool force,
                     const path_list *inputs, output_folder *folder, topotip_error *error);

bool mark_incomplete(output_folder *folder, const json_t *record, topotip_error *error);
bool stage_file(const output_folder *folder, const char *name, file_writer write,
                const void *content, topotip_error *error);

/* Replaces our old files by the staged `names`, of which the record is the last. Others stay. The
 * record gets the checksums. */
bool commit_folder(output_folder *folder, const json_t *names, topotip_error *error);
/* The same for a copy of finished results, whose record stays as it is. */
bool commit_copy(output_folder *folder, const json_t *names, topotip_error *error);
/* Replaces some files of the finished results by the staged `names`, and keeps the record true. */
bool commit_some(const output_folder *folder, const json_t *names, topotip_error *error);

/* Unless the folder was committed, leaves it as it was found; but with `resumable`, keeps the
 * journal and the mark. */
void release_folder(output_folder *folder, bool resumable);

#endif
