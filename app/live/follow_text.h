/* Reading a file that grows, or a pipe, until it ends or the user says so. */
#ifndef APP_LIVE_FOLLOW_TEXT_H
#define APP_LIVE_FOLLOW_TEXT_H

#include "app/live/live_text.h"

/* The file is the one that the text is named after. */
bool follow_file(live_text *text, bool (*should_finish)(void), topotip_error *error);

/* Opens the folder's copy of a text that cannot be read again, and takes the frames that it has. */
bool open_copy(live_text *text, topotip_error *error);
/* Removes the copy of a file, or that of a pipe if the folder has no frames from it. */
void tidy_copy(const live_text *text);

/* After open_copy. */
bool follow_pipe(live_text *text, bool (*should_finish)(void), topotip_error *error);

#endif
