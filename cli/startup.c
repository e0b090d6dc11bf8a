/* As it loads, OpenBLAS reserves 128 MB of address space per core, and where a limit forbids that
 * it tries for ever. Under a limit, the process therefore starts on one core and takes the others
 * back once the libraries are loaded. */
#include <sched.h>
#include <stdbool.h>
#include <sys/resource.h>
#include <unistd.h>

#include "cli/process.h"

#ifdef __linux__
/* In bytes: what the libraries need in order to load on one core. The refusal states it. */
static const rlim_t LEAST_ADDRESS_SPACE = 500000000;

static cpu_set_t allowed;
static bool narrowed;

static void before_libraries(void) {
    static const char refusal[] = "topotip: needs 500 MB of address space to start, and its limit "
                                  "is lower; raise it, as with ulimit -v\n";
    struct rlimit space;
    if (getrlimit(RLIMIT_AS, &space) != 0 || space.rlim_cur == RLIM_INFINITY)
        return;
    if (space.rlim_cur < LEAST_ADDRESS_SPACE) {
        const ssize_t written = write(STDERR_FILENO, refusal, sizeof refusal - 1);
        (void)written;
        _exit(FAILED);
    }
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    narrowed = sched_getaffinity(0, sizeof allowed, &allowed) == 0 &&
               sched_setaffinity(0, sizeof one, &one) == 0;
}

__attribute__((section(".preinit_array"),
               used)) static void (*const preinit)(void) = before_libraries;

__attribute__((constructor)) static void after_libraries(void) {
    if (narrowed)
        sched_setaffinity(0, sizeof allowed, &allowed);
}
#endif
