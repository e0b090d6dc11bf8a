/* Reporting failure to the caller. */
#ifndef TT_ERROR_H
#define TT_ERROR_H

#include "topotip/status.h"

/* Fills `error`, if that is not NULL. */
void tt_set_error(topotip_error *error, topotip_status status, topotip_remedy remedy,
                  const char *format, ...) __attribute__((format(printf, 4, 5)));

/* These evaluate to `status`. They are macros, so that static analysis sees which is returned. */
#define TT_FAIL(error, status, ...) TT_ADVISE(error, status, TOPOTIP_NO_REMEDY, __VA_ARGS__)
#define TT_ADVISE(error, status, remedy, ...)                                                      \
    (tt_set_error(error, status, remedy, __VA_ARGS__), (status))

/* Internal functions return a bare status when memory or LAPACK fails, or they are cancelled.
 * Public ones pass it through here, which fills the error. */
topotip_status tt_explain(topotip_status status, topotip_error *error);

/* Returns `status`. On failure, copies `cause` to `error` with that status. For the caller's own
 * functions, which need fill only the message: give them a `cause` that is all zeros. */
topotip_status tt_forward_error(topotip_status status, const topotip_error *cause,
                                topotip_error *error);

/* Returns early on failure, from a function that has nothing to release. */
#define TT_TRY(call)                                                                               \
    do {                                                                                           \
        const topotip_status tried = (call);                                                       \
        if (tried != TOPOTIP_OK)                                                                   \
            return tried;                                                                          \
    } while (0)

#endif
