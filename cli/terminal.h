/* What the user reads on standard error while a command works, and after. */
#ifndef CLI_TERMINAL_H
#define CLI_TERMINAL_H

#include "app/run/results.h"

/* For whatever holds a name of the user's, which is escaped. A line feed would be too. */
void print_plain(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* The same, and then a line feed. */
void print_line(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Which frames and columns were taken. */
void print_input(const input_series *input);

typedef struct progress_bar {
    /* In seconds: when this piece of work began, the last call, and the last drawing or else 0. */
    double started, called, drawn;
    size_t done; /* at the last call */
} progress_bar;

/* A topotip_progress whose context is a progress_bar. */
bool draw_progress(void *context, size_t done, size_t total);
void clear_progress(const progress_bar *bar);

void print_indicators(const run_results *run);
void print_outcome(const run_results *run, bool was_watched, double seconds);

#endif
