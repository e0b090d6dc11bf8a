/* Where lines and frames end in a text that is still being written. */
#ifndef APP_LIVE_FRAMING_H
#define APP_LIVE_FRAMING_H

#include "app/read/formats/formats.h"

/* Whole lines, after which the text may go on. */
typedef struct text_span {
    const char *start, *end;
} text_span;

/* The length of the lines that have their end. */
size_t whole_lines(const char *text, size_t size);
size_t count_lines(text_span text);
/* Where the text goes on after so many lines, or its end. */
const char *after_lines(text_span text, size_t count);

/* Whether the format's frames say how long they are. */
bool has_counted_frames(format_reader format);
/* Of such a format: the end of the first frame, or NULL if it is not whole yet. A frame that cannot
 * be right ends where that shows, so that its reader can say what is wrong. */
const char *end_of_frame(format_reader format, text_span text);

#endif
