/* A whole run: from an input to a results folder, resuming what the folder has begun. */
#ifndef APP_COMMANDS_PIPELINE_H
#define APP_COMMANDS_PIPELINE_H

#include "app/run/results.h"

/* The input must outlive the results. Free them on failure too. */
topotip_status analyse(const input_series *input, const run_request *request, run_results *run,
                       topotip_error *error);

/* Solves one of `parts` runs of each group's frames, into a journal at request->output. Journals
 * put end to end serve as a run's `solved`. */
topotip_status solve_part(const input_series *input, const run_request *request, size_t part,
                          size_t parts, topotip_error *error);

void free_results(run_results *run);

#endif
