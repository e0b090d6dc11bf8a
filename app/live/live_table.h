/* The frames of a table that is arriving, or the windows of a signal. */
#ifndef APP_LIVE_LIVE_TABLE_H
#define APP_LIVE_LIVE_TABLE_H

#include "app/live/live_text.h"

/* Takes those that are whole in the lines held before `end`. */
bool take_table_lines(live_text *text, size_t end, text_state state, topotip_error *error);

#endif
