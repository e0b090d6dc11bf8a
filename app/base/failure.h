/* A function in app/ that can fail returns false, and fills a topotip_error with the status and the
 * message. Callers pass both on as they are, and never read the message. */
#ifndef APP_BASE_FAILURE_H
#define APP_BASE_FAILURE_H

#include <stdbool.h>
#include <stdio.h>

#include "app/base/messages.h"
#include "topotip/cancel.h"

/* Each evaluates to false. They are macros, so that static analysis sees that. */
#define FAIL(error, status, ...) (set_failure(error, status, __VA_ARGS__), false)
#define BAD_INPUT(error, ...) FAIL(error, TOPOTIP_BAD_INPUT, __VA_ARGS__)
#define BAD_SETTING(error, ...) FAIL(error, TOPOTIP_BAD_SETTING, __VA_ARGS__)
#define TOO_LARGE(error, ...) FAIL(error, TOPOTIP_TOO_LARGE, __VA_ARGS__)
#define OUT_OF_MEMORY(error) FAIL(error, TOPOTIP_NO_MEMORY, "out of memory")
/* Results could not be written or opened, or would replace others. To the library, which opens no
 * files, that is a failure of our callbacks. */
#define FILE_ERROR(error, ...) FAIL(error, TOPOTIP_CALLBACK_FAILED, __VA_ARGS__)

/* A message too long for the error is cut short. */
void set_failure(topotip_error *error, topotip_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Puts the place of a failure before its message, as in "place: message". The status stays. */
void locate_failure(topotip_error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Adds to the end of its message. */
void extend_failure(topotip_error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Fails once the flag of topotip_cancel is set. */
bool check_not_cancelled(const volatile int *cancel, topotip_error *error);

/* For a callback of the library's to return. */
static inline topotip_status status_of(bool ok, const topotip_error *error) {
    return ok ? TOPOTIP_OK : error->status;
}

#endif
