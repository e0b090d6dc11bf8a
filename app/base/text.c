#include "app/base/text.h"

#include <string.h>

#include "app/base/limits.h"

enum { BLOCK = 1 << 18 };

size_t skip_line(const char **text) {
    const size_t length = strcspn(*text, "\r\n");
    *text += length;
    if (**text == '\r')
        (*text)++;
    if (**text == '\n')
        (*text)++;
    return length;
}

static bool read_block(text_stream *text, topotip_error *error) {
    const bool first = text->source->place == 0;
    const size_t wanted = text->held.size > BLOCK ? text->held.size : BLOCK;
    size_t count;
    if (!reserve(&text->held, wanted + 1, error) ||
        !read_bytes(text->source, text->held.data + text->held.size, wanted, &count, error))
        return false;
    if (first)
        text->lines_used += text->source->lines_before;
    if (first && count == 0)
        return BAD_INPUT(error, "%s is empty", text->source->path);
    if (memchr(text->held.data + text->held.size, '\0', count))
        return BAD_INPUT(
            error,
            "%s is not UTF-8 text, nor a format that topotip reads: it is binary or UTF-16. "
            "Save it as \"CSV UTF-8\"",
            text->source->path);
    text->exhausted = count < wanted;
    text->held.size += count;
    text->held.data[text->held.size] = '\0';
    const size_t mark_length = strlen(BYTE_ORDER_MARK);
    if (first && strncmp(text->held.data, BYTE_ORDER_MARK, mark_length) == 0) {
        text->held.size -= mark_length;
        memmove(text->held.data, text->held.data + mark_length, text->held.size + 1);
    }
    return true;
}

/* Where the last whole line that is held ends, or `start` if none ends after that. */
static size_t end_of_whole_lines(const text_stream *text, size_t start) {
    if (text->exhausted)
        return text->held.size;
    for (size_t end = text->held.size; end > start; end--) {
        const char last = text->held.data[end - 1];
        /* A final carriage return may be half of a line end. */
        if (last == '\n' || (last == '\r' && end < text->held.size))
            return end;
    }
    return start;
}

bool read_more_text(text_stream *text, topotip_error *error) {
    const size_t whole = text->next ? (size_t)(text->end - text->next) : 0;
    if (text->next) {
        text->held.size -= (size_t)(text->next - text->held.data);
        memmove(text->held.data, text->next, text->held.size + 1);
    }
    text->next = NULL;
    size_t end = text->held.size;
    while (!text->exhausted) {
        if (text->held.size - whole > LONGEST_LINE)
            return TOO_LARGE(
                error,
                "%s has a line of more than %d MB, which is the limit; give each point a "
                "line of its own",
                text->source->path, LONGEST_LINE >> 20);
        if (!read_block(text, error))
            return false;
        end = end_of_whole_lines(text, whole);
        if (end > whole)
            break;
    }
    text->next = text->held.data;
    text->end = text->held.data + end;
    return true;
}

bool rewind_text(text_stream *text, topotip_error *error) {
    *text = (text_stream){.source = text->source,
                          .held = {.data = text->held.data, .capacity = text->held.capacity}};
    return rewind_bytes(text->source, error);
}

bool read_line(text_stream *text, char **line, topotip_error *error) {
    if (text->next == text->end && !read_more_text(text, error))
        return false;
    *line = text->next < text->end ? text->next : NULL;
    if (*line) {
        const char *after = *line;
        const size_t length = skip_line(&after);
        (*line)[length] = '\0';
        text->next += after - *line;
        text->lines_used++;
    }
    return true;
}
