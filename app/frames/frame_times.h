/* The times of frames, in formats that give each frame its own. */
#ifndef APP_FRAMES_FRAME_TIMES_H
#define APP_FRAMES_FRAME_TIMES_H

#include "app/frames/input.h"

#define NUMBER_FRAMES OPT("time='frame'") " numbers the frames in the order that they come"

/* Says that the rows to come are a new frame, for the formats that have such. `place` is for the
 * message if the time has been used. */
bool check_new_time(input_series *series, double time, const char *place, topotip_error *error);

/* The same for a trajectory, whose frames come in order. `line` is the time's. A restart may repeat
 * a frame: then (*announced)->seen is above 1, and the caller compares the two by its `hash`. */
bool check_next_time(input_series *series, double time, size_t line, input_frame **announced,
                     topotip_error *error);
bool reject_second_frame(const input_series *series, const input_frame *first, size_t line,
                         topotip_error *error);

/* After the last file. Refuses trajectories that do not follow on from each other. */
bool check_order_of_files(const input_series *series, topotip_error *error);

#endif
