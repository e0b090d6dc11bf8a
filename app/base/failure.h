/* Functions in io/ return false on failure, with the reason in a topotip_error. */
#ifndef APP_BASE_FAILURE_H
#define APP_BASE_FAILURE_H

#include <stdbool.h>
#include <stdio.h>

#include "topotip/status.h"

/* Evaluates to false. A message too long for the error is cut short. */
#define FAIL(error, ...) (describe_failure(error, __VA_ARGS__), false)
#define OUT_OF_MEMORY(error) FAIL(error, "out of memory")

/* For where a failure of io/ meets the library's statuses. */
static inline topotip_status status_of(bool ok) {
    return ok ? TOPOTIP_OK : TOPOTIP_CALLBACK_FAILED;
}

void describe_failure(topotip_error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
