#include "app/base/failure.h"

#include <stdarg.h>
#include <string.h>

void set_failure(topotip_error *error, topotip_status status, const char *format, ...) {
    error->status = status;
    error->remedy = TOPOTIP_NO_REMEDY;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void extend_failure(topotip_error *error, const char *format, ...) {
    const size_t length = strlen(error->message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message + length, sizeof error->message - length, format, arguments);
    va_end(arguments);
}

void locate_failure(topotip_error *error, const char *format, ...) {
    const topotip_error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    extend_failure(error, ": %s", cause.message);
}

bool check_not_cancelled(const volatile int *cancel, topotip_error *error) {
    return !topotip_is_cancelled(cancel) || FAIL(error, TOPOTIP_CANCELLED, "cancelled");
}
