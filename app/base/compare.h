/* Three-way comparisons, for qsort and bsearch. */
#ifndef APP_BASE_COMPARE_H
#define APP_BASE_COMPARE_H

#include <stddef.h>

static inline int compare_numbers(double a, double b) {
    if (a < b)
        return -1;
    return a > b ? 1 : 0;
}

static inline int compare_counts(size_t a, size_t b) {
    if (a < b)
        return -1;
    return a > b ? 1 : 0;
}

/* For doubles, or for items that begin with one. */
static inline int ascending(const void *left, const void *right) {
    return compare_numbers(*(const double *)left, *(const double *)right);
}

#endif
