/* What the user reads on standard error while a command works, and after. */
#ifndef CLI_TERMINAL_H
#define CLI_TERMINAL_H

#include "app/run/results.h"

/* Which frames and columns were taken. */
void print_input(const input_series *input);

typedef struct progress_bar {
    double started, drawn; /* seconds; `drawn` is 0 until it has been */
    double called;
    size_t done;
} progress_bar;

/* A topotip_progress whose context is a progress_bar. */
bool draw_progress(void *context, size_t done, size_t total);
void clear_progress(const progress_bar *bar);

void print_indicators(const run_results *run);
void print_outcome(const run_results *run, double seconds);

#endif
