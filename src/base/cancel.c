/* The flag is a plain int, reached only through atomic operations, since C's _Atomic types cannot
 * be shared with C++ or Python. It guards no other data, so relaxed order is enough. */
#include "topotip/cancel.h"

void topotip_cancel(volatile int *flag) {
    __atomic_store_n(flag, 1, __ATOMIC_RELAXED);
}

bool topotip_is_cancelled(const volatile int *flag) {
    return flag && __atomic_load_n(flag, __ATOMIC_RELAXED);
}
