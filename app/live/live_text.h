/* A table or a trajectory that arrives bit by bit. What has not been taken waits behind the table's
 * header, so that the two can be read together as one piece. */
#ifndef APP_LIVE_LIVE_TEXT_H
#define APP_LIVE_LIVE_TEXT_H

#include "app/live/framing.h"
#include "app/live/watcher.h"

/* What is known of the last frame of a table, which no later row has ended. */
typedef enum text_state {
    TEXT_FLOWS, /* nothing */
    TEXT_RESTS, /* no more has come for a while: it is whole if it has the usual size */
    TEXT_ENDS,  /* no more will come: it is whole unless it is plainly short */
    TEXT_IS_WHOLE
} text_state;

typedef struct live_text {
    watcher *watcher;
    const char *name;
    format_reader format; /* NULL until enough has come to tell */

    buffer held;                           /* the header, what waits, and a 0 that is not counted */
    size_t header;                         /* its size; 0 also where there is none */
    off_t dropped;                         /* the bytes that were between the two */
    size_t dropped_lines, dropped_numbers; /* and their lines, and their frames or samples */
    off_t taken; /* where in the text the last frame that was taken ends */

    double last_time; /* of that frame or sample */

    /* The results are made from a copy of what was taken, whatever becomes of the input. */
    path_text copy_path;
    int copy; /* a descriptor, or -1 */
    off_t copied;
    bool is_copy_temporary; /* as that of a file is, which can be read again */
    bool had_copy;          /* from an earlier stream */

    /* Where a new stream follows what an earlier one gave. */
    size_t stream_start; /* in what is held */
    bool may_repeat_header, may_repeat_frames;
    buffer last_line;                  /* of the earlier one */
    bool has_repeated, repeat_differs; /* whether any were, and whether the last had another line */

    size_t left_out; /* the lines of a last frame that was not whole */
} live_text;

void open_live_text(watcher *w, const char *name, live_text *text);
void close_live_text(live_text *text);

bool add_text(live_text *text, const char *bytes, size_t size, topotip_error *error);
/* The size of what waits. */
size_t waiting_bytes(const live_text *text);

/* Takes every frame that is whole. */
bool take_text(live_text *text, text_state state, topotip_error *error);

/* Takes a table of a whole frame, or of more samples, with one line of header and a final 0. A
 * failure leaves none of it waiting. */
bool take_table(live_text *text, const char *bytes, size_t size, topotip_error *error);

/* What comes next is a new stream, which may begin with the header and with frames that were taken.
 * `tail` is how the earlier one ended. */
bool expect_repeats(live_text *text, text_span tail, topotip_error *error);

#endif
