/* The times of frames, in formats that give each frame its own. */
#ifndef APP_FRAMES_FRAME_TIMES_H
#define APP_FRAMES_FRAME_TIMES_H

#include "app/frames/input.h"

/* Says that the rows to come are a new frame, for the formats that have such. `place` is for the
 * message if the time has been used. */
bool check_new_time(input_series *series, double time, const char *place, topotip_error *error);

#endif
