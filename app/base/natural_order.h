/* The order of names in which numbers count by their value, with "2" before "10". */
#ifndef APP_BASE_NATURAL_ORDER_H
#define APP_BASE_NATURAL_ORDER_H

#include <stddef.h>

/* As strcmp. */
int compare_naturally(const char *a, const char *b);

/* Sorts items of `size` bytes, each of which begins with a pointer to its name. */
void sort_naturally(void *items, size_t count, size_t size);

#endif
