/* Writing a run to its results folder, and resuming what the folder has begun. */
#ifndef APP_STORE_WRITER_H
#define APP_STORE_WRITER_H

#include "app/store/details.h"
#include "app/store/journal.h"

/* It points into itself, so do not copy it. */
typedef struct results_writer {
    const run_results *run;
    output_folder folder;
    journal journal;
    detail_tables details;
    json_t *files;          /* the names of all that the folder will hold */
    json_t *plan;           /* the part of run.json that is known before the work */
    folder_changes changes; /* to the earlier results; none are sought with `force` */
    bool up_to_date;        /* the folder already holds these results, so there is nothing to do */
} results_writer;

/* Locks the folder, refuses to replace other or edited results, and marks it as incomplete.
 * `other_files` names what the caller will stage, and `other_members` is an object for run.json; it
 * takes over both. Close the writer on failure too. */
bool open_writer(const run_results *run, json_t *other_files, json_t *other_members,
                 results_writer *writer, topotip_error *error);

/* Stages what is written whole, once the run is computed. */
bool stage_results(results_writer *writer, topotip_error *error);
/* Puts all that is staged in place. */
bool commit_results(results_writer *writer, topotip_error *error);

/* Returns whether the folder keeps solved work, for the same command to resume from. `status` is
 * how the run ended. */
bool close_writer(results_writer *writer, topotip_status status);

/* Refuses an output folder that is also read as a folder of frames. `inputs` may be NULL. */
bool check_is_not_read(const char *output, const path_list *inputs, topotip_error *error);

#endif
