#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void tt_set_error(topotip_error *error, topotip_status status, topotip_remedy remedy,
                  const char *format, ...) {
    if (!error)
        return;
    error->status = status;
    error->remedy = remedy;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

topotip_status tt_forward_error(topotip_status status, const topotip_error *cause,
                                topotip_error *error) {
    if (status != TOPOTIP_OK && error) {
        *error = *cause;
        error->status = status;
    }
    return status;
}

topotip_status tt_explain(topotip_status status, topotip_error *error) {
    if (status == TOPOTIP_NO_MEMORY)
        return TT_FAIL(error, status,
                       "out of memory; use fewer points per frame, or fewer threads");
    if (status == TOPOTIP_NUMERICAL)
        return TT_FAIL(error, status, "a matrix decomposition did not converge");
    if (status == TOPOTIP_CANCELLED)
        return TT_FAIL(error, status, "cancelled");
    if (status != TOPOTIP_OK && error)
        error->status = status;
    return status;
}
