#include "cli/process.h"

#include <signal.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static const char *_Atomic parting_words = "";

static void stop_now(int signal_number) {
    (void)signal_number;
    const char *const parts[] = {"\ntopotip: interrupted", parting_words, "\n"};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        if (write(STDERR_FILENO, parts[i], strlen(parts[i])) < 0)
            break;
    _exit(INTERRUPTED);
}

void say_on_interrupt(const char *words) {
    parting_words = words;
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

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}
