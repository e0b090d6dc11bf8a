/* As it loads, OpenBLAS reserves 128 MB of address space for each core of the machine, and where a
 * limit forbids that it tries for ever. Only OMP_NUM_THREADS holds it to one. So under a limit the
 * process starts again with that set, before any library is initialised. Our own threads do not
 * follow it there: fit_to_machine counts them. */
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "cli/process.h"

#ifdef __GLIBC__
#include <sys/auxv.h>

/* In bytes: what the libraries need in order to load. The refusal states it. */
static const rlim_t LEAST_ADDRESS_SPACE = 370000000;

static char ONE_THREAD[] = "OMP_NUM_THREADS=1";

/* Returns if the setting is there already, or the restart fails. It is too early for setenv. */
static void restart_with_one_thread(char **arguments, char **environment) {
    size_t count = 0;
    for (; environment[count]; count++)
        if (strcmp(environment[count], ONE_THREAD) == 0)
            return;
    char **changed = calloc(count + 2, sizeof *changed);
    if (!changed)
        return;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (strncmp(environment[i], ONE_THREAD, strlen("OMP_NUM_THREADS=")) != 0)
            changed[kept++] = environment[i];
    changed[kept] = ONE_THREAD;
    execve((const char *)getauxval(AT_EXECFN), arguments, changed); // NOLINT(*-int-to-ptr)
    free(changed);
}

static void before_libraries(int count, char **arguments, char **environment) {
    static const char refusal[] = "topotip: needs 370 MB of address space to start, and its limit "
                                  "is lower; raise it, as with ulimit -v\n";
    (void)count;
    struct rlimit space;
    if (getrlimit(RLIMIT_AS, &space) != 0 || space.rlim_cur == RLIM_INFINITY)
        return;
    if (space.rlim_cur < LEAST_ADDRESS_SPACE) {
        const ssize_t written = write(STDERR_FILENO, refusal, sizeof refusal - 1);
        (void)written;
        _exit(FAILED);
    }
    restart_with_one_thread(arguments, environment);
}

__attribute__((section(".preinit_array"),
               used)) static void (*const preinit)(int, char **, char **) = before_libraries;
#endif
