#include "app/base/messages.h"

#include <stdbool.h>
#include <string.h>

#include "app/base/escapes.h"
#include "topotip/status.h"

/* The characters that OPT and EITHER put in. */
enum { MARK_START = '\001', MARK_DIVIDER = '\002', MARK_END = '\003' };

static void write_span(FILE *file, const char *start, const char *end) {
    put_escaped(file, start, (size_t)(end - start), TO_MESSAGE);
}

static void write_without(FILE *file, const char *start, const char *end, const char *left_out) {
    for (const char *c = start; c < end; c++) {
        if (strchr(left_out, *c)) {
            write_span(file, start, c);
            start = c + 1;
        }
    }
    write_span(file, start, end);
}

/* From `name`, `name=` or `name=value` to the command line's form. */
static void write_shell_option(FILE *file, const char *keyword, const char *end) {
    const char *c = keyword;
    fputs("--", file);
    for (; c < end && *c != '='; c++)
        put_escaped(file, *c == '_' ? "-" : c, 1, TO_MESSAGE);
    if (end - c <= 1 || strncmp(c, "=True", strlen("=True")) == 0)
        return;
    fputc(' ', file);
    write_without(file, c + 1, end, "'");
}

static void write_marked(FILE *file, const char *start, const char *end, message_syntax syntax) {
    const char *divider = memchr(start, MARK_DIVIDER, (size_t)(end - start));
    if (syntax == PYTHON_SYNTAX)
        write_span(file, divider ? divider + 1 : start, end);
    else if (divider)
        write_span(file, start, divider);
    else
        write_shell_option(file, start, end);
}

void write_message(FILE *file, const char *message, message_syntax syntax) {
    const size_t length = strlen(message);
    const bool fills_error = length == sizeof(topotip_error){0}.message - 1;
    const char *last = message + (fills_error ? (size_t)cut_length(message, length) : length);
    for (;;) {
        const char *mark = strchr(message, MARK_START);
        const char *end = mark ? strchr(mark, MARK_END) : NULL;
        if (!end)
            break;
        mark = end;
        while (*mark != MARK_START) /* the last one: any before it is in a name */
            mark--;
        write_span(file, message, mark);
        write_marked(file, mark + 1, end, syntax);
        message = end + 1;
    }
    /* A message that was cut short may end in a mark that is not closed. */
    write_without(file, message, last, "\001\002\003");
}
