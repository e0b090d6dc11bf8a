/* A results folder while its input is watched. It is that of an unfinished run: a journal of solved
 * work, and a mark that says which frames have been reported. */
#ifndef APP_LIVE_LOGBOOK_H
#define APP_LIVE_LOGBOOK_H

#include "app/prepare/groups.h"
#include "app/store/folder.h"
#include "app/store/journal.h"

typedef struct logbook {
    const command_options *options;
    output_folder folder;
    journal journal;
    json_t *mark; /* NULL until the first frame */

    size_t frames; /* that have been counted */
    uint64_t hash; /* of those */

    /* Of the frames that the folder had when it was opened. */
    size_t earlier_frames;
    hash_text earlier_hash;
    off_t earlier_bytes; /* of its copy of a pipe, where a kill may have left more; or -1 */
} logbook;

/* Locks the folder, and refuses one whose results could not be replaced. Close the logbook on
 * failure too. */
bool open_logbook(const command_options *options, const path_list *inputs, logbook *log,
                  topotip_error *error);

/* Before each frame is solved. At the first, this refuses a folder of other settings. */
bool begin_frame(logbook *log, const input_group *piece, topotip_error *error);

/* Writes whether the folder did not yet have the frame. Refuses frames that differ from its own. */
bool count_frame(logbook *log, const input_frame *frame, bool *is_new, topotip_error *error);

/* Notes that the frames so far have been reported, and that the copy of a pipe has so many bytes.
 */
bool note_reported(logbook *log, off_t bytes, topotip_error *error);

/* Lets a run take the folder over. The next frame locks it again. */
void unlock_logbook(logbook *log);
void close_logbook(logbook *log);

#endif
