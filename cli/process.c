#include "cli/process.h"

#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "cli/commands.h"

static void stop_now(int signal_number) {
    (void)signal_number;
    static const char message[] = "\ntopotip: interrupted\n";
    const ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);
    (void)written;
    _exit(INTERRUPTED);
}

void exit_on_interrupt(void) {
    signal(SIGINT, stop_now);
    signal(SIGXFSZ, SIG_IGN); /* so that a size limit is an error that can be cleaned up after */
}

void finish_uninterrupted(void) {
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
}

/* SIZE_MAX where the file is absent or says "max". */
static size_t limit_in(const char *path) {
    char text[32] = "";
    FILE *file = fopen(path, "r");
    if (!file)
        return SIZE_MAX;
    const size_t limit = fgets(text, sizeof text, file) ? strtoull(text, NULL, 10) : 0;
    fclose(file);
    return limit > 0 ? limit : SIZE_MAX;
}

size_t memory_at_hand(void) {
    const long pages = sysconf(_SC_PHYS_PAGES);
    struct rlimit address_space = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &address_space);
    const size_t limits[] = {
        pages > 0 ? (size_t)pages * (size_t)sysconf(_SC_PAGESIZE) : SIZE_MAX,
        limit_in("/sys/fs/cgroup/memory.max"),
        limit_in("/sys/fs/cgroup/memory/memory.limit_in_bytes"),
        address_space.rlim_cur,
    };
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++)
        least = limits[i] < least ? limits[i] : least;
    return least == SIZE_MAX ? 0 : least;
}

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}
