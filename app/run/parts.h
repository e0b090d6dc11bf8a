/* Sharing a run among machines. */
#ifndef APP_RUN_PARTS_H
#define APP_RUN_PARTS_H

#include "app/run/results.h"

/* Solves one of `parts` ranges of each group's frames, from 0, into the memo. The solves have the
 * keys that the whole run will ask for, and whatever is missing is then solved there. */
bool solve_part(const run_results *run, size_t part, size_t parts, const topotip_memo *memo,
                topotip_error *error);

#endif
