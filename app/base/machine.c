#include "app/base/machine.h"

#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "app/base/paths.h"

/* The address space that a thread reserves: OpenBLAS's buffer, and for all but the first a stack
 * and an arena of malloc's. */
static const size_t BUFFER_SPACE = (size_t)132 << 20, THREAD_SPACE = (size_t)208 << 20;

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* A tenth is left for what no estimate counts, such as the program itself and malloc's gaps. The
 * result is never 0, which would mean no limit. */
static size_t usable(size_t bytes) {
    return bytes / 10 * 9 + 1;
}

/* SIZE_MAX where the file is absent or says "max". */
static size_t number_in(const char *path) {
    char text[32] = "";
    FILE *file = fopen(path, "re");
    if (!file)
        return SIZE_MAX;
    const size_t number = fgets(text, sizeof text, file) ? strtoull(text, NULL, 10) : 0;
    (void)fclose(file);
    return number > 0 ? number : SIZE_MAX;
}

/* The least limit in the files called `name`, from the group up to the root. Overwrites `group`. */
static size_t limit_from(const char *hierarchy, char *group, const char *name) {
    size_t limit = SIZE_MAX;
    for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
        *end = '\0';
        limit = least(limit, number_in(join_path(join_path(hierarchy, group).text, name).text));
    }
    return limit;
}

/* A line is "0::GROUP" in version 2, and "N:memory:GROUP" in version 1. */
size_t container_limit(const char *membership, const char *root) {
    size_t limit = SIZE_MAX;
    FILE *file = fopen(membership, "re");
    if (!file)
        return limit;
    char line[PATH_MAX];
    while (fgets(line, sizeof line, file)) {
        char *version_1 = strstr(line, ":memory:");
        if (strncmp(line, "0::", 3) == 0)
            limit = least(limit, limit_from(root, line + 3, "memory.max"));
        else if (version_1)
            limit =
                least(limit, limit_from(join_path(root, "memory").text,
                                        version_1 + strlen(":memory:"), "memory.limit_in_bytes"));
    }
    (void)fclose(file);
    return limit;
}

/* Read once, since that takes longer than a small cloud's homology. */
static size_t memory_of_container;

static void read_memory_of_container(void) {
    memory_of_container = container_limit("/proc/self/cgroup", "/sys/fs/cgroup");
}

void fit_to_machine(topotip_settings *settings) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_memory_of_container);
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    settings->memory_limit =
        usable(least((size_t)sysconf(_SC_PHYS_PAGES) * page, memory_of_container));
    struct rlimit space;
    if (getrlimit(RLIMIT_AS, &space) != 0 || space.rlim_cur == RLIM_INFINITY)
        return;
    const size_t pages_used = number_in("/proc/self/statm");
    if (pages_used == SIZE_MAX)
        return;
    const size_t left = space.rlim_cur - least(pages_used * page, space.rlim_cur);
    const size_t wanted = settings->threads ? settings->threads : (size_t)omp_get_num_procs();
    /* Threads may take half of what is left, and the data has the rest. */
    const size_t afforded = least(wanted, left / 2 / THREAD_SPACE);
    settings->threads = afforded > 0 ? afforded : 1;
    const size_t reserved = BUFFER_SPACE + (settings->threads - 1) * THREAD_SPACE;
    settings->memory_limit = least(settings->memory_limit, usable(left - least(reserved, left)));
}
