/* A run's findings in plain words, on standard error. */
#ifndef CLI_FINDINGS_H
#define CLI_FINDINGS_H

#include "app/run/results.h"

void print_findings(const all_results *all);

/* A line for each group that has an event. */
void print_group_findings(const all_results *all);

/* Of a brain's regions. */
void print_ranking(const all_results *all);

#endif
