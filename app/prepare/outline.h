/* A signal in few enough numbers to store and to draw. */
#ifndef APP_PREPARE_OUTLINE_H
#define APP_PREPARE_OUTLINE_H

#include "app/frames/input.h"
#include "topotip/preparation.h"

/* Fills the outline of a frame that was read as a signal. Its missing samples are NaN. */
bool outline_signal(const input_series *series, const input_frame *stored, topotip_signal signal,
                    signal_outline *outline, topotip_error *error);

/* Adds a window that begins at that sample and ends at that time. */
bool outline_window(topotip_signal signal, size_t first, double time, signal_outline *outline,
                    topotip_error *error);

#endif
