/* What `watch` shares with Python's Monitor. */
#ifndef APP_COMMANDS_WATCH_H
#define APP_COMMANDS_WATCH_H

#include "app/commands/commands.h"
#include "app/live/live_text.h"

/* Makes the folder that of a run of the frames taken so far, whose work is already done. */
bool finish_text(const command_call *call, const live_text *text, topotip_error *error);

#endif
