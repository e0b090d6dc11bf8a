/* Reporting failure to the caller. */
#ifndef TT_ERROR_H
#define TT_ERROR_H

#include "topotip/status.h"

/* Writes the message to `error`, if that is not NULL. */
void tt_describe(topotip_error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Evaluates to `status`. A macro, so that static analysis sees which status is returned. */
#define TT_FAIL(error, status, ...) (tt_describe(error, __VA_ARGS__), (status))

/* Internal functions return a bare status when memory or LAPACK fails. Public ones pass it through
 * here, which supplies the message. */
topotip_status tt_explain(topotip_status status, topotip_error *error);

/* Returns early on failure, from a function that has nothing to release. */
#define TT_TRY(call)                                                                               \
    do {                                                                                           \
        const topotip_status tried = (call);                                                       \
        if (tried != TOPOTIP_OK)                                                                   \
            return tried;                                                                          \
    } while (0)

#endif
