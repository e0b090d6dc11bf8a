/* What a user must be told even in a quiet run. */
#ifndef APP_COMMANDS_NOTICES_H
#define APP_COMMANDS_NOTICES_H

#include "app/commands/front_end.h"

/* Python's warnings say what they are by their class. */
#define WARNING EITHER("Warning: ", "")

/* The rows and frames that were left out, and the values that were converted. */
void tell_of_omissions(const input_series *input, const front_end *front);
/* Nothing, where the landmarks' covering radius is 0. `group` may be NULL. */
void tell_of_cover(const char *group, double radius, const front_end *front);
/* What to try, as "a larger --max-iterations". */
const char *way_to_converge(topotip_stop stop, const topotip_settings *settings);
/* Solves that did not converge, and bars that a threshold cut off. */
void warn_of_doubts(const group_results *result, const front_end *front);

#endif
