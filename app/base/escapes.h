/* A user's names may hold any bytes. Where they are written out, a byte that is not UTF-8, or is
 * part of a control character or a noncharacter, becomes an escape such as \xb5.
 * python/topotip/_escapes.py does the same. */
#ifndef APP_BASE_ESCAPES_H
#define APP_BASE_ESCAPES_H

#include <stdio.h>

typedef enum escaping {
    /* For CSV and JSON, which can hold tabs and line feeds. A backslash that would pass for an
     * escape is escaped too, so that different names stay different. */
    TO_STORE,
    /* The others leave escapes as they are, so they also suit text that was stored. */
    TO_COPY,    /* keeps tabs and line feeds */
    TO_MESSAGE, /* keeps line feeds */
    TO_LINE
} escaping;

void put_escaped(FILE *file, const char *text, size_t length, escaping how);

/* A new string, or NULL if memory ran out. */
char *escape_text(const char *text, escaping how);

/* How many bytes to keep of text that must be cut to `most`, so that no character is split. An int,
 * as "%.*s" takes. */
int cut_length(const char *text, size_t most);

/* Drops the half of a character that snprintf may have left at the end of a full buffer. */
void end_at_character(char *text, size_t size);

/* The length up to the last space in the first `most` bytes, or else that of the first word. */
size_t whole_words(const char *text, size_t most);

#endif
