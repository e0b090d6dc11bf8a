/* Failing each allocation in turn. The linker routes them through scarcity.c, and the sanitised
 * build finds any leak. */
#ifndef TESTS_SCARCITY_H
#define TESTS_SCARCITY_H

#include "support/check.h"

/* Counts an allocation, and returns false for the one that is to fail. */
bool may_allocate(void);

/* Returns whether it succeeded. */
typedef bool (*fallible_work)(const void *context, topotip_error *error);

/* With long work, only the first `most` allocations are failed. Each failure must be reported as
 * one of memory. Returns how often the work succeeded in spite of one. */
long fail_each_allocation(fallible_work run, const void *context, long most);

#endif
