/* Stopping work from another thread. Point a `cancel` member at an int that is 0. */
#ifndef TOPOTIP_CANCEL_H
#define TOPOTIP_CANCEL_H

#include <stdbool.h>

#include "topotip/status.h"

/* Makes all work that has this flag end soon with TOPOTIP_CANCELLED. The store is atomic, so any
 * thread or a signal handler may call it; a plain assignment would be a data race. A single call of
 * LAPACK is not interrupted, which takes seconds for a dense kernel of thousands of points. */
TOPOTIP_API void topotip_cancel(volatile int *flag);

/* An atomic load. False for NULL. */
TOPOTIP_API bool topotip_is_cancelled(const volatile int *flag);

#endif
