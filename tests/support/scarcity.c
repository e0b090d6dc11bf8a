#include "support/scarcity.h"

#include <errno.h>
#include <stdio.h>

static long allocations_left = -1;

bool may_allocate(void) {
    if (allocations_left < 0 || allocations_left-- > 0)
        return true;
    errno = ENOMEM;
    return false;
}

/* NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses): the linker's names */
#define WRAP(name, parameters, arguments)                                                          \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters {                                                               \
        return may_allocate() ? __real_##name arguments : NULL;                                    \
    }
WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(realloc, (void *block, size_t size), (block, size))
WRAP(strdup, (const char *text), (text))
WRAP(strndup, (const char *text, size_t length), (text, length))
WRAP(tsearch, (const void *key, void **root, int (*compare)(const void *, const void *)),
     (key, root, compare))
/* NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses) */

long fail_each_allocation(fallible_work run, const void *context, long most) {
    long survived = 0;
    for (long failing = 0; failing < most; failing++) {
        topotip_error error = {0};
        allocations_left = failing;
        const bool succeeded = run(context, &error), starved = allocations_left < 0;
        allocations_left = -1;
        if (!succeeded && (!starved || !strstr(error.message, "memory")))
            fail_msg("with allocation %ld failing: \"%s\"", failing, error.message);
        if (!starved) {
            assert_true(failing > 5);
            break;
        }
        survived += succeeded;
    }
    return survived;
}
