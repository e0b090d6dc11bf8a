/* Text, a block of whole lines at a time. */
#ifndef APP_BASE_TEXT_H
#define APP_BASE_TEXT_H

#include "app/base/buffer.h"
#include "app/base/bytes.h"

/* In UTF-8, as Windows programs begin their text. */
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Start from all zeros but `source`, and free(held.data) at the end. */
typedef struct text_stream {
    byte_source *source;
    buffer held;
    /* The whole lines that are held and not yet used; the user moves these two on. */
    char *next;
    size_t lines_used;
    char *end;
    bool exhausted; /* whether `end` is the end of the text */
} text_stream;

/* Keeps what is unused and reads on, until at least one more line is whole or the text ends. */
bool read_more_text(text_stream *text, topotip_error *error);
bool rewind_text(text_stream *text, topotip_error *error);

/* Returns the length of the line at *text, and moves past its end of any kind. */
size_t skip_line(const char **text);

/* The next line, as a string that lasts until the next call; or NULL at the end. */
bool read_line(text_stream *text, char **line, topotip_error *error);

#endif
