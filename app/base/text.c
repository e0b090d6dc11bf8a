#include "app/base/text.h"

#include <string.h>

#include "app/base/limits.h"

enum { BLOCK = 1 << 18 };

size_t skip_line(const char **text) {
    const size_t length = strcspn(*text, "\r\n");
    *text += length;
    *text += **text == '\r';
    *text += **text == '\n';
    return length;
}

static bool read_block(text_stream *text, topotip_error *error) {
    const bool first = text->source->place == 0;
    const size_t wanted = text->held.size > BLOCK ? text->held.size : BLOCK;
    size_t count;
    if (!reserve(&text->held, wanted + 1, error) ||
        !read_bytes(text->source, text->held.data + text->held.size, wanted, &count, error))
        return false;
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
    if (first && strncmp(text->held.data, "\xef\xbb\xbf", 3) == 0)
        memmove(text->held.data, text->held.data + 3, (text->held.size -= 3) + 1);
    return true;
}

bool read_more_text(text_stream *text, topotip_error *error) {
    const size_t whole = text->next ? (size_t)(text->end - text->next) : 0;
    if (text->next) {
        text->held.size -= (size_t)(text->next - text->held.data);
        memmove(text->held.data, text->next, text->held.size + 1);
    }
    text->next = NULL;
    size_t end = text->held.size;
    for (bool grown = false; !grown && !text->exhausted; grown = end > whole) {
        if (text->held.size - whole > LONGEST_LINE)
            return TOO_LARGE(
                error,
                "%s has a line of more than %d MB, which is the limit; give each point a "
                "line of its own",
                text->source->path, LONGEST_LINE >> 20);
        if (!read_block(text, error))
            return false;
        end = text->held.size;
        /* A last carriage return may be half of a line end. */
        while (!text->exhausted && end > whole && text->held.data[end - 1] != '\n' &&
               (text->held.data[end - 1] != '\r' || end == text->held.size))
            end--;
    }
    text->next = text->held.data;
    text->end = text->held.data + end;
    return true;
}

bool rewind_text(text_stream *text, topotip_error *error) {
    *text =
        (text_stream){.source = text->source, .held = {text->held.data, 0, text->held.capacity}};
    return rewind_bytes(text->source, error);
}

bool read_line(text_stream *text, char **line, topotip_error *error) {
    if (text->next == text->end && !read_more_text(text, error))
        return false;
    *line = text->next < text->end ? text->next : NULL;
    if (*line) {
        const char *after = *line;
        (*line)[skip_line(&after)] = '\0';
        text->next += after - *line;
        text->lines_used++;
    }
    return true;
}
