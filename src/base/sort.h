/* A sort that can be cancelled. One call of qsort on millions of items takes seconds. */
#ifndef TT_SORT_H
#define TT_SORT_H

#include <stddef.h>

#include "topotip/status.h"

typedef int (*tt_compare_fn)(const void *left, const void *right);

/* As qsort. `cancel` may be NULL. After a failure the items' contents are undefined. */
topotip_status tt_sort(void *items, size_t count, size_t size, tt_compare_fn compare,
                       const volatile int *cancel);

#endif
