/* A run's findings in plain words, on standard error. */
#ifndef CLI_FINDINGS_H
#define CLI_FINDINGS_H

#include "app/run/results.h"

void print_findings(const run_results *run);

/* A line for each group that has an event. */
void print_group_findings(const run_results *run);

/* Of a brain's regions. */
void print_ranking(const run_results *run);

#endif
