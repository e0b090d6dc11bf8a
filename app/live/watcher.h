/* Frames as they arrive: each is measured, reported and noted in the folder. They come in pieces,
 * which the usual readers read as if each were a whole input. */
#ifndef APP_LIVE_WATCHER_H
#define APP_LIVE_WATCHER_H

#include "app/base/bytes.h"
#include "app/live/logbook.h"
#include "topotip/monitor.h"

typedef struct row_listener {
    void *context;
    /* A new frame's row. `piece` has the frame, and `line` is its JSON. */
    bool (*take)(void *context, const input_series *piece, const topotip_reading *reading,
                 const char *line, topotip_error *error);
} row_listener;

/* It points into itself, so do not move it. */
typedef struct watcher {
    /* Those of a run of the same frames. The columns that the first piece showed are then named. */
    command_options options;
    command_options of_pieces; /* the same, but that a piece keeps all its frames */
    char *time_name, *coordinates;
    row_listener listener;
    bool is_given_frames; /* whole, by a caller who knows where they end. May be set once it is open
                           */
    logbook log;
    topotip_monitor *monitor; /* NULL before the first frame */

    topotip_preparation preparation;
    double *moments;     /* that the preparation borrows */
    size_t frames_found; /* with those that `every` passes over */
    double last_time;    /* of those */
    bool has_times;      /* or else they are numbered */

    /* How many rows each frame has had, or 0 once two have differed. */
    size_t usual_rows, frames_sized;
    size_t last_rows;

    time_spelling spelling; /* that the pieces so far have shown */
} watcher;

/* `inputs` may be NULL. Close the watcher on failure too. */
bool open_watcher(const command_options *options, const path_list *inputs, row_listener listener,
                  watcher *w, topotip_error *error);
void close_watcher(watcher *w);

typedef struct piece {
    input_piece live;
    input_series series;
} piece;

/* Set the piece's `live` first. Free it on failure too. */
bool read_piece(const watcher *w, byte_source *source, piece *p, topotip_error *error);
/* Makes its rows into frames, of which there may be none. */
bool prepare_piece(piece *p, topotip_error *error);
void free_piece(piece *p);

/* Called once a frame has been measured, and before it is reported. It writes how many bytes the
 * copy of a pipe now has. */
typedef struct frame_keeper {
    void *context;
    bool (*keep)(void *context, off_t *bytes, topotip_error *error); /* may be NULL */
} frame_keeper;

/* Measures a frame of a prepared piece, and reports it unless the folder already had it. */
bool take_frame(watcher *w, const piece *p, size_t number, frame_keeper keeper,
                topotip_error *error);

/* Notes the number of rows of a whole frame. */
void note_size(watcher *w, size_t rows);
/* The number that every frame has had, once there have been a few; or else 0. */
size_t usual_size(const watcher *w);

/* Refuses an input that ended before the frames that the folder has. */
bool check_is_caught_up(const watcher *w, topotip_error *error);

#endif
