/* An id names one point of a frame. */
#ifndef APP_PREPARE_IDS_H
#define APP_PREPARE_IDS_H

#include "app/frames/input.h"

/* Names the first id that a frame has twice, and where. */
bool check_ids(const input_series *series, topotip_error *error);

#endif
