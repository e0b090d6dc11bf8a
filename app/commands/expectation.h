/* Telling the user how long a run will take. */
#ifndef APP_COMMANDS_EXPECTATION_H
#define APP_COMMANDS_EXPECTATION_H

#include "app/commands/front_end.h"

/* Says nothing of a run of a few seconds. Of one over ten minutes, also says how to shorten it.
 * `resumes` is whether some of its work may be stored already. */
void announce_duration(const input_series *input, size_t threads, bool resumes,
                       const front_end *front);

#endif
