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

static volatile sig_atomic_t is_asked_to_finish;

static void ask_to_finish(int signal_number) {
    is_asked_to_finish = true;
    signal(signal_number, signal_number == SIGINT ? stop_now : SIG_DFL);
}

void finish_on_interrupt(void) {
    signal(SIGINT, ask_to_finish);
    signal(SIGTERM, ask_to_finish);
    if (signal(SIGHUP, ask_to_finish) == SIG_IGN) /* as under nohup */
        signal(SIGHUP, SIG_IGN);
    signal(SIGPIPE, SIG_IGN); /* so that a reader who leaves is an error with a message */
}

bool was_asked_to_finish(void) {
    return is_asked_to_finish;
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
