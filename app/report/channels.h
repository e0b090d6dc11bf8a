/* The channels of a stored signal. */
#ifndef APP_REPORT_CHANNELS_H
#define APP_REPORT_CHANNELS_H

#include "app/report/view.h"

/* The signal has a row for each channel in turn. Without one, there are no channels or times. */
size_t count_channels(const group_view *view);
range signal_times(const group_view *view);
range channel_range(const group_view *view, size_t channel);

#endif
