#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void tt_describe(topotip_error *error, const char *format, ...) {
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

topotip_status tt_explain(topotip_status status, topotip_error *error) {
    if (status == TOPOTIP_NO_MEMORY)
        tt_describe(error, "out of memory; use fewer points per frame, or fewer threads");
    if (status == TOPOTIP_NUMERICAL)
        tt_describe(error, "a matrix decomposition did not converge");
    if (status == TOPOTIP_CANCELLED)
        tt_describe(error, "cancelled");
    return status;
}
