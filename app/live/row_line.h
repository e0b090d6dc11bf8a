/* A frame's row of curves.csv, as a line of JSON. */
#ifndef APP_LIVE_ROW_LINE_H
#define APP_LIVE_ROW_LINE_H

#include "app/frames/input.h"
#include "topotip/monitor.h"

/* Without the line's end. Free it. NULL if memory ran out. */
char *row_line(const input_series *input, const topotip_reading *reading);

#endif
