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

static bool read_block(text_stream *t, topotip_error *error) {
    const bool first = t->source->place == 0;
    const size_t wanted = t->held.size > BLOCK ? t->held.size : BLOCK;
    size_t count;
    if (!reserve(&t->held, wanted + 1, error) ||
        !read_bytes(t->source, t->held.data + t->held.size, wanted, &count, error))
        return false;
    if (first && count == 0)
        return BAD_INPUT(error, "%s is empty", t->source->path);
    if (memchr(t->held.data + t->held.size, '\0', count))
        return BAD_INPUT(
            error,
            "%s is not UTF-8 text, nor a format that topotip reads: it is binary or UTF-16. "
            "Save it as \"CSV UTF-8\"",
            t->source->path);
    t->exhausted = count < wanted;
    t->held.size += count;
    t->held.data[t->held.size] = '\0';
    if (first && strncmp(t->held.data, "\xef\xbb\xbf", 3) == 0)
        memmove(t->held.data, t->held.data + 3, (t->held.size -= 3) + 1);
    return true;
}

bool read_more_text(text_stream *t, topotip_error *error) {
    const size_t whole = t->next ? (size_t)(t->end - t->next) : 0;
    if (t->next) {
        t->held.size -= (size_t)(t->next - t->held.data);
        memmove(t->held.data, t->next, t->held.size + 1);
    }
    t->next = NULL;
    size_t end = t->held.size;
    for (bool grown = false; !grown && !t->exhausted; grown = end > whole) {
        if (t->held.size - whole > LONGEST_LINE)
            return TOO_LARGE(
                error,
                "%s has a line of more than %d MB, which is the limit; give each point a "
                "line of its own",
                t->source->path, LONGEST_LINE >> 20);
        if (!read_block(t, error))
            return false;
        end = t->held.size;
        /* A last carriage return may be half of a line end. */
        while (!t->exhausted && end > whole && t->held.data[end - 1] != '\n' &&
               (t->held.data[end - 1] != '\r' || end == t->held.size))
            end--;
    }
    t->next = t->held.data;
    t->end = t->held.data + end;
    return true;
}

bool rewind_text(text_stream *t, topotip_error *error) {
    *t = (text_stream){.source = t->source, .held = {t->held.data, 0, t->held.capacity}};
    return rewind_bytes(t->source, error);
}

bool read_line(text_stream *t, char **line, topotip_error *error) {
    if (t->next == t->end && !read_more_text(t, error))
        return false;
    *line = t->next < t->end ? t->next : NULL;
    if (*line) {
        const char *after = *line;
        (*line)[skip_line(&after)] = '\0';
        t->next += after - *line;
        t->lines_used++;
    }
    return true;
}
