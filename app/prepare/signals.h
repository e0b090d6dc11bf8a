/* From signals to the frames of their delay embedding. */
#ifndef APP_PREPARE_SIGNALS_H
#define APP_PREPARE_SIGNALS_H

#include "app/frames/input.h"

/* How many samples a window takes, with its delays. */
double span_of_window(const command_options *options);

/* Replaces the series' store of signals by one of their windows, and its axes, which are the
 * channels, by theirs. */
bool embed_signals(input_series *series, topotip_error *error);

#endif
