#include "app/commands/front_end.h"

#include <stdarg.h>

#include "app/base/escapes.h"

static void tell(void (*listener)(void *, const char *), void *context, const char *format,
                 va_list arguments) {
    char message[2 * PATH_MAX];
    vsnprintf(message, sizeof message, format, arguments);
    end_at_character(message, sizeof message);
    if (listener)
        listener(context, message);
}

void notify(const front_end *front, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    tell(front->notice, front->context, format, arguments);
    va_end(arguments);
}

void say(const front_end *front, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    tell(front->say, front->context, format, arguments);
    va_end(arguments);
}

void announce_writing(const front_end *front) {
    if (front->will_write)
        front->will_write();
}
