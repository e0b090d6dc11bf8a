/* The commands. Each returns the exit status, with the reason in `error` unless that is DONE. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "cli/options.h"

enum { DONE = 0, FAILED = 1, BAD_USAGE = 2, INTERRUPTED = 130 };

int run_command(const options *o, topotip_error *error);
int fmri_command(const options *o, topotip_error *error);
int report_command(const options *o, topotip_error *error);
int homology_command(const options *o, topotip_error *error);
int compare_command(const options *o, topotip_error *error);
int simulate_command(const options *o, topotip_error *error);

/* What `run` and `fmri` share. `say_more` adds to the summary, and may be NULL. */
int run_series(const options *o, const run_request *request, const input_series *input,
               void (*say_more)(const all_results *all), double started, topotip_error *error);

static inline int exit_status(topotip_status status) {
    return status == TOPOTIP_OK ? DONE : status == TOPOTIP_BAD_SETTING ? BAD_USAGE : FAILED;
}

#endif
