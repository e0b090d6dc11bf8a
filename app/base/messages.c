#include "app/base/messages.h"

#include <string.h>

/* The characters that OPT and EITHER put in. */
enum { MARK_START = '\001', MARK_DIVIDER = '\002', MARK_END = '\003' };

/* From `name`, `name=` or `name=value` to the command line's form. */
static void write_shell_option(FILE *file, const char *keyword, const char *end) {
    const char *c = keyword;
    fputs("--", file);
    for (; c < end && *c != '='; c++)
        fputc(*c == '_' ? '-' : *c, file);
    if (end - c <= 1 || strncmp(c, "=True", strlen("=True")) == 0)
        return;
    fputc(' ', file);
    for (c++; c < end; c++)
        if (*c != '\'')
            fputc(*c, file);
}

static void write_span(FILE *file, const char *start, const char *end) {
    fwrite(start, 1, (size_t)(end - start), file);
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
    for (;;) {
        const char *mark = strchr(message, MARK_START);
        const char *end = mark ? strchr(mark, MARK_END) : NULL;
        if (!end)
            break;
        write_span(file, message, mark);
        write_marked(file, mark + 1, end, syntax);
        message = end + 1;
    }
    /* A message that was cut short may end in a mark that is not closed. */
    for (; *message; message++)
        if (!strchr("\001\002\003", *message))
            fputc(*message, file);
}
