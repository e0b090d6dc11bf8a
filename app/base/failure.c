#include "app/base/failure.h"

#include <stdarg.h>

void describe_failure(topotip_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}
