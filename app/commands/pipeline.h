/* The way of the data through a command: read, prepare, run, store, report. */
#ifndef APP_COMMANDS_PIPELINE_H
#define APP_COMMANDS_PIPELINE_H

#include "app/commands/commands.h"
#include "app/fmri/maps.h"
#include "app/store/changes.h"

/* The first two steps, on all of the call's operands. Free the input on failure too. */
bool load_series(const command_call *call, input_series *input, topotip_error *error);
/* The same on one operand, which must hold one frame. */
bool load_one_cloud(const command_call *call, size_t operand, input_series *input,
                    topotip_error *error);

/* The other three. `maps` is what `fmri` adds to the results, or NULL. */
bool run_pipeline(const command_call *call, const input_series *input, brain_maps *maps,
                  topotip_error *error);

/* Tells the user what was read, and what was left out. */
void announce_input(const input_series *input, const front_end *front);

/* Of the changes to a folder that leave its results whole. */
void warn_of_changes(const char *folder, const folder_changes *changes, const front_end *front);

#endif
