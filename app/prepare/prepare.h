/* The second step of a command: from rows as they were read to the frames that are measured.
 * Standardising, sampling and landmarks come later still, as groups.h loads each frame. */
#ifndef APP_PREPARE_PREPARE_H
#define APP_PREPARE_PREPARE_H

#include "app/frames/input.h"

/* Sorts the frames, cuts signals into windows, keeps every so many, embeds them and sets the box.
 */
bool prepare_frames(input_series *series, topotip_error *error);

#endif
